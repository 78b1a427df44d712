package dev.ingot.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.ingot.oci.Digest;
import dev.ingot.oci.Platform;
import dev.ingot.system.Environment;
import dev.ingot.system.Resources;
import dev.ingot.system.SafeFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;

/**
 * Real base images, as references of the form {@code oci:DIR:latest}. Each is made once and kept in
 * {@code ~/.cache/ingot-tests}, so a test must not write to it.
 */
public final class Bases {
  private Bases() {}

  /** Debian 12 with apt. */
  public static String debian() {
    return debianWith();
  }

  /** The same with more packages. Each new set takes half a minute or more, so share sets. */
  public static String debianWith(String... packages) {
    String script = Resources.text(Bases.class, "make-base.sh");
    String included = String.join(",", new TreeSet<>(List.of(packages)));
    String key = Digest.of((script + included).getBytes(UTF_8)).shortHex();
    Path layout = cacheDirectory().resolve("debian-" + key);
    return SafeFiles.locked(
        Path.of(layout + ".lock"),
        () -> {
          if (!Files.isDirectory(layout)) {
            make(layout, script, included);
          }
          return "oci:" + layout + ":latest";
        });
  }

  /** Where tests keep what is slow to make. */
  public static Path cacheDirectory() {
    Environment environment = new Environment(System.getenv());
    return environment
        .get("XDG_CACHE_HOME")
        .map(Path::of)
        .orElseGet(() -> environment.userHome().resolve(".cache"))
        .resolve("ingot-tests");
  }

  private static void make(Path layout, String script, String included) {
    Tools.require("mmdebstrap");
    Path partial = Path.of(layout + ".partial");
    SafeFiles.deleteTree(partial);
    String architecture = Platform.current().architecture();
    Shell.output("sh", "-c", script, "make-base", partial.toString(), architecture, included);
    try {
      Files.move(partial, layout, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
