package dev.ingot.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.rig.Await;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class CleanupTest {
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final Cleanup cleanup = new Cleanup(events::add);

  @Test
  void undoesNewestFirstAndEachOnce() {
    cleanup.defer(() -> events.add("service"));
    Cleanup.Task early = cleanup.defer(() -> events.add("file"));
    cleanup.defer(() -> events.add("container"));

    early.close();
    early.close();
    cleanup.close();
    cleanup.close();

    assertThat(events).containsExactly("file", "container", "service");
  }

  @Test
  void warnsAndContinuesAfterATaskFails() {
    cleanup.defer(() -> events.add("older"));
    cleanup.defer(
        () -> {
          throw Failure.environment("busy");
        });

    cleanup.close();

    assertThat(events).containsExactly("clean-up failed: busy", "older");
  }

  @Test
  void releasesWhatWasBeingAcquiredWhenItBeganToStop() throws InterruptedException {
    Thread closing = new Thread(cleanup::close);

    cleanup.acquire(
        () -> {
          closing.start();
          Await.until("the stop", cleanup::isStopping);
          return "released";
        },
        events::add);
    closing.join();

    assertThat(events).containsExactly("released");
  }

  @Test
  void acquiresNothingOnceItIsStopping() {
    cleanup.close();

    assertThatThrownBy(() -> cleanup.acquire(() -> events.add("acquired"), unused -> {}))
        .hasMessage("interrupted");
    assertThat(events).isEmpty();
  }

  @Test
  void letsARunningTaskFinishWhenASignalArrives() throws InterruptedException {
    Thread signal = new Thread(cleanup::close);
    cleanup.defer(() -> events.add("service stopped"));
    Cleanup.Task removal =
        cleanup.defer(
            () -> {
              signal.start();
              Await.until("the signal", cleanup::isStopping);
              cleanup
                  .acquire(() -> events.add("rm started"), unused -> events.add("rm ended"))
                  .close();
            });

    removal.close();
    signal.join();

    assertThat(events).containsExactly("rm started", "rm ended", "service stopped");
  }
}
