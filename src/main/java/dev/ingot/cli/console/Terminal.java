package dev.ingot.cli.console;

import dev.ingot.system.Environment;
import dev.ingot.system.Progress;
import dev.ingot.system.Text;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Results go to standard output, and everything else to standard error. */
public record Terminal(PrintStream out, PrintStream err, Environment environment) {

  public void error(String message) {
    err.println(Text.printable(message));
  }

  public Progress progress() {
    return isInteractive(2) ? new TerminalProgress(err) : new PlainProgress(err);
  }

  /** One of the two streams, and whether to write colours to it. */
  public record Screen(PrintStream stream, boolean showsColour) {}

  public Screen results() {
    return new Screen(out, showsColour(1));
  }

  public Screen messages() {
    return new Screen(err, showsColour(2));
  }

  private boolean showsColour(int descriptor) {
    return isInteractive(descriptor) && environment.get("NO_COLOR").isEmpty();
  }

  /** Not System.console(), which ignores standard error and so fails in {@code $(ingot build)}. */
  private boolean isInteractive(int descriptor) {
    if (environment.get("CI").isPresent()
        || environment.get("TERM").orElse("dumb").equals("dumb")) {
      return false;
    }
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor)).toString();
      return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
    } catch (IOException e) {
      return false;
    }
  }
}
