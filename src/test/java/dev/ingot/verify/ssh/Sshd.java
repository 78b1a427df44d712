package dev.ingot.verify.ssh;

import dev.ingot.rig.Await;
import dev.ingot.rig.StandInMachine;
import dev.ingot.rig.Tools;
import dev.ingot.verify.fleet.Lab;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One real sshd in a lab, which serves each of its machines on an address of its own. */
final class Sshd {

  private final Lab lab;
  private final List<String> hosts = new ArrayList<>();

  Sshd(Lab lab) {
    Tools.require("ssh", "ssh-keygen", "sshd");
    this.lab = lab;
  }

  /** A machine with its card, whose login first runs {@code login}. */
  StandInMachine host(String name, String login) {
    address(name);
    lab.script(name + "/login", login + "\nexec \"$@\"");
    return lab.goodMachine(name);
  }

  void address(String name) {
    hosts.add("Host %s\n  HostName 127.0.1.%d\n".formatted(name, hosts.size() + 1));
    lab.write("by-address/127.0.1." + hosts.size(), name + "\n");
  }

  void start() {
    Stream.of("host-key", "user-key")
        .forEach(key -> lab.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key));
    lab.write("known_hosts", "lab " + lab.run("cat", "host-key.pub"));
    lab.script(
        "dispatch",
        """
        set -- $SSH_CONNECTION
        read -r name <@/by-address/$3
        exec @/$name/login @/$name/enter sh -c "$SSH_ORIGINAL_COMMAND"
        """);
    String server =
        lab.write(
            "sshd_config",
            """
            ListenAddress 0.0.0.0
            HostKey @/host-key
            AuthorizedKeysFile @/user-key.pub
            PidFile none
            StrictModes no
            UsePAM no
            MaxStartups 200
            ForceCommand exec @/dispatch
            """);
    lab.write(
        "ssh_config",
        """
        Host node06
          HostName 127.0.0.1
          Port 23
        Host stranger
          HostName 127.0.0.1
          HostKeyAlias stranger
        Host hidden
          ProxyJump node01
        Host firewalled
          ProxyCommand socat -T 12 - TCP:%%h:%%p
        %s
        Host *
          HostKeyAlias lab
          UserKnownHostsFile @/known_hosts
          IdentityFile @/user-key
          IdentityAgent none
          KexAlgorithms curve25519-sha256
          RequestTTY force
        """
            .formatted(String.join("", hosts)));
    // OpenSSH finds the user's configuration by the account, whatever HOME says.
    lab.script("bin/ssh", "exec /usr/bin/ssh -F @/ssh_config \"$@\"");
    // Or each login would read the start-up files of whoever runs the tests.
    lab.write("passwd", lab.run("sed", "s|^root:.*|root:x:0:0::/:/bin/sh|", "/etc/passwd"));
    lab.run("sh", "-c", "mkdir /run/sshd && mount --bind passwd /etc/passwd");
    lab.start("/usr/sbin/sshd", "-D", "-f", server);
    Await.until("sshd", () -> lab.listens("22"));
  }
}
