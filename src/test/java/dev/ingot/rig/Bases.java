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
    return cached(script, Platform.current(), included);
  }

  /** Debian 12 with apt, for a platform that this machine need not be able to run. */
  public static String debianFor(Platform platform) {
    String script =
        Resources.text(Bases.class, "unpack-base.sh") + Resources.text(Bases.class, "make-base.sh");
    return cached(script, platform, "");
  }

  /** A base of 2 MB with only BusyBox, made in {@code directory}. */
  public static String busybox(Path directory) {
    Tools.require("busybox", "skopeo");
    Shell.output(
        "sh",
        "-ec",
        """
        cd "$0"
        mkdir -p base/bin base/etc base/usr && ln -s ../bin base/usr/bin && mkdir -m 1777 base/tmp
        mkdir -m 700 base/root && touch base/root/key
        cp "$(command -v busybox)" base/bin
        for tool in $(busybox --list); do [ -e "base/bin/$tool" ] || ln -s busybox "base/bin/$tool"; done
        tar -C base -cf base.tar .
        skopeo copy tarball:base.tar oci:layout:latest
        """,
        directory.toString());
    return "oci:" + directory.resolve("layout") + ":latest";
  }

  private static String cached(String script, Platform platform, String included) {
    String foreign = platform.equals(Platform.current()) ? "" : platform.toString();
    String key = Digest.of((script + included + foreign).getBytes(UTF_8)).shortHex();
    Path layout = cacheDirectory().resolve("debian-" + key);
    return SafeFiles.locked(
        Path.of(layout + ".lock"),
        () -> {
          if (!Files.isDirectory(layout)) {
            make(layout, script, platform.architecture(), included);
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

  private static void make(Path layout, String script, String architecture, String included) {
    Tools.require("mmdebstrap");
    Path partial = Path.of(layout + ".partial");
    SafeFiles.deleteTree(partial);
    Shell.output("sh", "-c", script, "make-base", partial.toString(), architecture, included);
    try {
      Files.move(partial, layout, ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
