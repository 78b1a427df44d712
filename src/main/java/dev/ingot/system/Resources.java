package dev.ingot.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** Reads the scripts and tables that are packaged next to a class. */
public final class Resources {
  private Resources() {}

  public static String text(Class<?> owner, String name) {
    try (InputStream stream = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
      return new String(stream.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw Failure.io("read " + name + " from Ingot's own jar", e);
    }
  }
}
