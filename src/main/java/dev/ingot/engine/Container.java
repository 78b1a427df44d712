package dev.ingot.engine;

import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;

/**
 * A container that is ready to start. Closing it removes it, even if it is running.
 *
 * @param command runs it, attached to the command's input and output. Exit status 125 means that
 *     the engine failed; 126 and 127 mean that the entrypoint could not be started
 */
public record Container(Command command, Cleanup.Task removal) implements AutoCloseable {
  @Override
  public void close() {
    removal.close();
  }
}
