package dev.ingot.verify.ssh;

import dev.ingot.oci.Platform;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Target;
import dev.ingot.verify.Verification;
import dev.ingot.verify.fleet.Fleet;
import dev.ingot.verify.fleet.Session;
import dev.ingot.verify.probe.Shell;
import dev.ingot.yaml.ScalarSchema;
import dev.ingot.yaml.Scalars;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;

/** Hosts that the user's own OpenSSH reaches, with the user's own configuration. */
public record SshTarget(
    Fleet fleet, Optional<String> user, List<String> hosts, Optional<String> port)
    implements Target {
  public static final String FORM = "ssh://[USER@]HOSTS[:PORT]";

  /**
   * Turns off settings that suit an interactive login and would break a script. Host keys are left
   * to the user.
   */
  private static final Command SSH =
      Command.of("ssh", "-T", "-x")
          .with("-oBatchMode=yes", "-oRemoteCommand=none", "-oPermitLocalCommand=no")
          .with("-oClearAllForwardings=yes", "-oControlMaster=no")
          // A long pull is silent, and firewalls drop idle connections.
          .with("-oServerAliveInterval=10", "-oServerAliveCountMax=30")
          // The ssh that reaches a jump host gets none of these options, and has no terminal.
          .withVariables(Map.of("SSH_ASKPASS_REQUIRE", "never"));

  private static final String HINT =
      "\"ssh HOST true\" must work with no prompt: the host up, its key known, and yours accepted.";

  public static SshTarget parse(String text, Fleet fleet) {
    Matcher parts =
        Scalars.matching(
            text,
            "ssh://(?:([A-Za-z0-9_][A-Za-z0-9_.@-]*)@)?(\\^.+?|(?:[^@:\\[]++|\\[[^]]*+]?+)++)(?::([0-9]{1,5}))?",
            FORM);
    Optional<String> port = Optional.ofNullable(parts.group(3));
    port.ifPresent(ScalarSchema.number(1, 65535)::parse);
    return new SshTarget(
        fleet, Optional.ofNullable(parts.group(1)), fleet.hosts(parts.group(2)), port);
  }

  @Override
  public void validate(Verification verification) {
    fleet.validate(verification, SSH.program(), "OpenSSH's client");
  }

  @Override
  public List<Platform> platforms(Invocation invocation) {
    return Fleet.platforms(this, invocation);
  }

  @Override
  public <T> List<T> forEachMachine(Verification verification, Function<Machine, T> action) {
    return fleet.forEachMachine(
        hosts.stream().map(host -> member(host, verification)).toList(), verification, action);
  }

  private Fleet.Member member(String host, Verification verification) {
    String target =
        "ssh://"
            + user.map(name -> name + "@").orElse("")
            + (host.contains(":") ? "[" + host + "]" : host)
            + port.map(number -> ":" + number).orElse("");
    Command ssh =
        SSH.with(user.map(name -> List.of("-l", name)).orElse(List.of()))
            .with(port.map(number -> List.of("-p", number)).orElse(List.of()))
            .with("--", host)
            .with(Shell.COMMAND);
    return Fleet.member(target, host, verification, scope -> connect(ssh, scope));
  }

  private Session connect(Command ssh, Cleanup scope) {
    try {
      return fleet.connect(ssh, fleet.startTimeout(), scope);
    } catch (Failure e) {
      throw new Failure(e.kind(), e.getMessage() + "\n" + HINT, e);
    }
  }
}
