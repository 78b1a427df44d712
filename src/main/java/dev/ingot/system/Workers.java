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

/** A thread pool that rethrows its tasks' exceptions unwrapped. Closing it interrupts them. */
public final class Workers implements AutoCloseable {
  private final ExecutorService pool;

  public Workers(int threads) {
    this.pool = Executors.newFixedThreadPool(threads, Threads::newDaemon);
  }

  public <T> Future<T> submit(Callable<T> work) {
    return pool.submit(work);
  }

  /** Returns when all are done, or throws as soon as one fails. */
  public <T> void forEach(Collection<T> items, Consumer<T> work) {
    CompletionService<T> finished = new ExecutorCompletionService<>(pool);
    for (T item : items) {
      var unused = finished.submit(() -> work.accept(item), item);
    }
    try {
      for (int i = 0; i < items.size(); i++) {
        await(finished.take());
      }
    } catch (InterruptedException e) {
      throw Failure.interrupted();
    }
  }

  public static <T> T await(Future<T> result) {
    try {
      return result.get();
    } catch (InterruptedException e) {
      throw Failure.interrupted();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
