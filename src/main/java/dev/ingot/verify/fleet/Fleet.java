package dev.ingot.verify.fleet;

import dev.ingot.check.Finding;
import dev.ingot.check.Kind;
import dev.ingot.check.suite.Suite;
import dev.ingot.oci.Platform;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Progress;
import dev.ingot.system.Text;
import dev.ingot.system.Workers;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.Machine;
import dev.ingot.verify.Target;
import dev.ingot.verify.Verification;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Checks many machines, several at a time. One that is slow or broken does not affect the others.
 *
 * @param startTimeout for a machine to answer, or to become free
 * @param largeOutputs shared by all sessions
 */
public record Fleet(
    Invocation invocation,
    int parallel,
    Duration startTimeout,
    PodOptions pods,
    Semaphore largeOutputs) {
  /** Enough to pull a vendor's image of tens of gigabytes on many machines at once. */
  public static final Duration PULL_TIMEOUT = Duration.ofHours(1);

  private static final int MAX_LARGE_OUTPUTS = 4;

  /**
   * A machine that is not connected yet.
   *
   * @param target what would follow {@code --on} to verify this machine alone
   * @param connect prepares it or throws, and registers what to undo with its argument
   */
  public record Member(String target, String name, Function<Cleanup, Machine> connect) {}

  public Fleet(Invocation invocation, int parallel, Duration startTimeout, PodOptions pods) {
    this(invocation, parallel, startTimeout, pods, new Semaphore(MAX_LARGE_OUTPUTS, true));
  }

  public List<String> hosts(String text) {
    return HostList.read(text, invocation.progress()::warn);
  }

  /** Fails once for what would fail on every machine: a local image, or a missing client. */
  public void validate(Verification verification, String client, String whatToInstall) {
    verification.containerImage().ifPresent(ImageUnderTest::inRegistry);
    if (invocation.environment().which(client).isEmpty()) {
      throw Failure.environment("%s is not on PATH. Install %s".formatted(client, whatToInstall));
    }
  }

  /** Starts {@code command}, which must lead to a shell that reads standard input. */
  public Session connect(Command command, Duration timeout, Cleanup scope) {
    Session session =
        scope.acquire(() -> new Session(invocation, command, largeOutputs), Session::close).value();
    session.awaitShell(timeout);
    return session;
  }

  /** A machine that is reached through one session, which runs as the user. */
  public static Member member(
      String target, String name, Verification verification, Function<Cleanup, Session> connect) {
    return new Member(
        target,
        name,
        scope ->
            new RemoteHost(connect.apply(scope), verification)
                .prepare(target, name, verification.shellCommand()));
  }

  /** Connects to each machine to ask. One that does not answer is reported later, by its checks. */
  public static List<Platform> platforms(Target target, Invocation invocation) {
    Suite empty = new Suite(Kind.CONTAINER, Optional.empty(), Map.of(), Set.of());
    return target
        .forEachMachine(Verification.ofAll(invocation, empty, false), Machine::platform)
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  public <T> List<T> forEachMachine(
      List<Member> members, Verification verification, Function<Machine, T> action) {
    String title = "Checking " + Text.count(members.size(), "machine");
    invocation
        .progress()
        .note(title + (members.size() > parallel ? ", " + parallel + " at a time" : ""));
    try (Progress.Transfer progress = invocation.progress().count("Machines done", members.size());
        Workers workers = new Workers(parallel)) {
      List<Future<T>> results = new ArrayList<>();
      for (Member member : members) {
        results.add(
            workers.submit(
                () -> {
                  try (Cleanup scope = new Cleanup(invocation.progress()::warn)) {
                    return action.apply(prepare(member, verification, scope));
                  } finally {
                    progress.advance(1);
                  }
                }));
      }
      return results.stream().map(Workers::await).toList();
    }
  }

  private Machine prepare(Member member, Verification verification, Cleanup scope) {
    try {
      return member.connect().apply(scope);
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      return new Machine.Unavailable(
          member.target(), member.name(), verification.skippedStages(), Finding.error(e));
    }
  }
}
