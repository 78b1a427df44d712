package dev.ingot.verify.fleet;

import dev.ingot.check.Finding;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Progress;
import dev.ingot.system.Text;
import dev.ingot.system.Workers;
import dev.ingot.verify.MachineSite;
import dev.ingot.verify.Site;
import dev.ingot.verify.Visit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** How a run goes through many machines: some at a time, and none at another's expense. */
public final class Fleet {
  /** Pulling a vendor's image of tens of gigabytes, on many machines at once. */
  public static final Duration PULL_LIMIT = Duration.ofHours(1);

  private static final int BULK_TRANSFERS = 4;

  private final Invocation invocation;
  private final int parallel;
  private final Duration startLimit;
  private final String nodeImage;
  private final Semaphore bulk = new Semaphore(BULK_TRANSFERS, true);

  /**
   * A machine yet to be reached.
   *
   * @param target as written after {@code --on}, for this machine alone
   * @param readying reaches it or throws why not, and leaves with its argument what to undo
   */
  public record Member(String target, String name, Function<Cleanup, Site> readying) {}

  /**
   * Sets the pace.
   *
   * @param startLimit for a machine to answer, or to become free
   * @param nodeImage brings {@code chroot} to a Kubernetes node
   */
  public Fleet(Invocation invocation, int parallel, Duration startLimit, String nodeImage) {
    this.invocation = invocation;
    this.parallel = parallel;
    this.startLimit = startLimit;
    this.nodeImage = nodeImage;
  }

  public Invocation invocation() {
    return invocation;
  }

  public Duration startLimit() {
    return startLimit;
  }

  public String nodeImage() {
    return nodeImage;
  }

  public List<String> hosts(String text) {
    return HostList.read(text, invocation.progress()::warn);
  }

  /** Without it, each machine would report the same error. */
  public void require(String program, String from) {
    if (invocation.environment().which(program).isEmpty()) {
      throw Failure.environment("%s is not on PATH. Install %s".formatted(program, from));
    }
  }

  /** Starts {@code command}, which leads to a shell that reads standard input. */
  public Session connect(Command command, Duration limit, Cleanup scope) {
    Session session =
        scope.hold(() -> new Session(invocation, command, bulk), Session::close).value();
    session.greet(limit);
    return session;
  }

  public <T> List<T> visit(List<Member> members, Visit visit, Function<Site, T> work) {
    String title = "Checking " + Text.count(members.size(), "machine");
    invocation
        .progress()
        .note(title + (members.size() > parallel ? ", " + parallel + " at a time" : ""));
    try (Progress.Transfer progress = invocation.progress().count("Machines done", members.size());
        Workers workers = new Workers(parallel)) {
      List<Future<T>> answers = new ArrayList<>();
      for (Member member : members) {
        answers.add(
            workers.submit(
                () -> {
                  try (Cleanup scope = new Cleanup(invocation.progress()::warn)) {
                    return work.apply(ready(member, visit, scope));
                  } finally {
                    progress.advance(1);
                  }
                }));
      }
      return answers.stream().map(Workers::await).toList();
    }
  }

  private Site ready(Member member, Visit visit, Cleanup scope) {

    try {
      return member.readying().apply(scope);
    } catch (Failure e) {
      invocation.cleanup().throwIfStopping();
      return Site.unreached(
          member.target(), member.name(), MachineSite.skipped(visit), Finding.error(e));
    }
  }
}
