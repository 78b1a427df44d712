package dev.ingot.system;

import java.util.Collection;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** A few threads whose failures reach the caller as they were thrown. Closing interrupts them. */
public final class Workers implements AutoCloseable {
  private final ExecutorService pool;

  public Workers(int threads) {
    this.pool =
        Executors.newFixedThreadPool(
            threads,
            work -> {
              Thread thread = new Thread(work, "ingot-worker");
              thread.setDaemon(true);
              return thread;
            });
  }

  public <T> Future<T> submit(Callable<T> work) {
    return pool.submit(work);
  }

  /** Returns when all are done, or throws as soon as one fails. */
  public <T> void forEach(Collection<T> items, Consumer<T> work) {
    CompletionService<T> finished = new ExecutorCompletionService<>(pool);
    int count =
        items.stream().map(it -> finished.submit(() -> work.accept(it), it)).toList().size();
    try {
      for (int i = 0; i < count; i++) {
        await(finished.take());
      }
    } catch (InterruptedException e) {
      throw interrupted();
    }
  }

  public static <T> T await(Future<T> result) {
    try {
      return result.get();
    } catch (InterruptedException e) {
      throw interrupted();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }

  private static Failure interrupted() {
    Thread.currentThread().interrupt();
    return Failure.environment("interrupted");
  }
}
