package dev.ingot.system;

/** Tells the user what is going on, on standard error. Safe to call from any thread. */
public interface Progress {
  /** One line about a step. */
  void note(String message);

  void warn(String message);

  /** Starts showing a transfer, such as "Pushing 3 layers". The total is negative if unknown. */
  Transfer transfer(String title, long totalBytes);

  /** The same for a count of things, such as "Machines done". */
  Transfer count(String title, int total);

  /** A transfer or count in progress. */
  interface Transfer extends AutoCloseable {
    void advance(long amount);

    @Override
    void close();
  }

  /** Shows nothing. */
  record Silent() implements Progress, Transfer {
    @Override
    public void note(String message) {}

    @Override
    public void warn(String message) {}

    @Override
    public Transfer transfer(String title, long totalBytes) {
      return this;
    }

    @Override
    public Transfer count(String title, int total) {
      return this;
    }

    @Override
    public void advance(long amount) {}

    @Override
    public void close() {}
  }
}
