package dev.ingot.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Real outputs of vendors' tools. They are other people's data, and so lie beside the checkout.
 * Where they do not, a test that reads them is skipped, even under CI=true.
 */
public final class Samples {
  private static final Path DIRECTORY = Path.of("../shared/samples");

  private Samples() {}

  /** Such as {@code text("rocm/rocminfo-no-driver.txt")}. */
  public static String text(String name) {
    assumeTrue(Files.isDirectory(DIRECTORY), "there is no " + DIRECTORY);
    try {
      return new String(Files.readAllBytes(DIRECTORY.resolve(name)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
