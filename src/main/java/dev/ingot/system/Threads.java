package dev.ingot.system;

/** Daemon threads, for work that must not keep Ingot from exiting. */
public final class Threads {
  private Threads() {}

  public static Thread inBackground(Runnable work) {
    Thread thread = newDaemon(work);
    thread.start();
    return thread;
  }

  static Thread newDaemon(Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    return thread;
  }
}
