package dev.ingot.builder;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.http.Unavailable;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Platform;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Json;
import dev.ingot.system.Resources;
import dev.ingot.system.SafeFiles;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Debian base that mmdebstrap makes from packages alone, kept in the cache for a week. */
public final class DebianBootstrap {
  private static final Duration SHELF_LIFE = Duration.ofDays(7);
  private static final Duration TIME_LIMIT = Duration.ofHours(1);
  private static final String TAG = "latest";
  public static final String PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
  private static final Map<String, String> DEBIAN_ARCHITECTURES =
      Map.of("386", "i386", "arm", "armhf", "ppc64le", "ppc64el");

  private final Invocation invocation;
  private final Stores stores;
  private final String suite;
  private final Platform platform;
  private final LayoutReference layout;

  DebianBootstrap(Invocation invocation, Stores stores, String suite, Platform platform) {
    this.invocation = invocation;
    this.stores = stores;
    this.suite = suite;
    this.platform = platform;
    String directory = "bootstrap/debian-" + suite + "-" + platform.architecture();
    this.layout = LayoutReference.of(invocation.environment().cacheDirectory().resolve(directory));
  }

  StoredImage image(boolean anew) {
    return SafeFiles.locked(
        Path.of(layout.directory() + ".lock"), () -> anew ? make() : kept().orElseGet(this::make));
  }

  private Optional<StoredImage> kept() {
    try {
      StoredImage image = stores.resolve(layout.withTag(TAG), platform);
      Instant made = image.config().created().orElse(Instant.EPOCH);
      invocation.progress().note("Debian %s in the cache is %s old".formatted(suite, Age.of(made)));
      if (made.plus(SHELF_LIFE).isBefore(Instant.now())) {
        return Optional.empty();
      }
      try (InputStream layer = image.store().openBlob(image.manifest().layers().get(0))) {
        layer.transferTo(OutputStream.nullOutputStream()); // Its end shows whether it is whole.
      }
      return Optional.of(image);
    } catch (Failure | IOException e) {
      SafeFiles.deleteTree(layout.directory()); // Missing or damaged, it can be made again.
      return Optional.empty();
    }
  }

  private StoredImage make() {
    if (invocation.environment().which("mmdebstrap").isEmpty()) {
      throw new Unavailable(
          "bootstrap:debian/" + suite + " needs mmdebstrap, which is not on PATH");
    }
    invocation.progress().note("Making Debian " + suite + " with mmdebstrap");
    try (Cleanup.Held<Path> scratch = invocation.scratchDirectory()) {
      Path tar = scratch.value().resolve("root.tar");
      Command script =
          Command.of("sh", "-c", Resources.text(DebianBootstrap.class, "bootstrap.sh"), "bootstrap")
              .withVariables(Map.of("TMPDIR", scratch.value().toString()))
              .withTimeout(TIME_LIMIT);
      String architecture =
          DEBIAN_ARCHITECTURES.getOrDefault(platform.architecture(), platform.architecture());
      Cleanup.Task tidy =
          invocation.cleanup().defer(() -> invocation.processes().run(script.with("tidy")));
      try (tidy) {
        invocation
            .processes()
            .run(script.with("make", suite, architecture, tar.toString()))
            .orFail("make Debian " + suite + " for " + platform);
      }
      return keep(tar);
    }
  }

  private StoredImage keep(Path tar) {
    removeExpired();
    Store store = stores.open(layout);
    NewLayer made =
        NewLayer.write(Path.of(tar + ".gz"), Compression.GZIP, out -> Files.copy(tar, out));
    made.putInto(store);
    Descriptor layer = made.blob();
    Descriptor config = store.putBlob(MediaTypes.CONFIG, config(made.diffId()));
    Manifest manifest = Manifest.image(config, List.of(layer), Map.of());
    store.tag(manifest, TAG);
    return stores.resolve(layout.withDigest(manifest.digest()), platform);
  }

  private byte[] config(Digest layer) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode json = Json.MAPPER.createObjectNode().put("created", now);
    json.put("architecture", platform.architecture()).put("os", "linux");
    ObjectNode settings = json.putObject("config");
    settings.putArray("Env").add("PATH=" + PATH);
    settings.putArray("Cmd").add("bash");
    json.putObject("rootfs").put("type", "layers").putArray("diff_ids").add(layer.toString());
    ObjectNode history = json.putArray("history").addObject();
    history.put("created", now).put("created_by", "mmdebstrap --variant=apt " + suite);
    return json.toString().getBytes(UTF_8);
  }

  /** Another run may still be reading what it took before that expired. */
  private void removeExpired() {
    long limit = Instant.now().minus(SHELF_LIFE.plusDays(1)).toEpochMilli();
    File[] blobs =
        layout
            .directory()
            .resolve("blobs/sha256")
            .toFile()
            .listFiles(blob -> blob.lastModified() < limit);
    Stream.ofNullable(blobs).flatMap(Stream::of).map(File::toPath).forEach(SafeFiles::deleteTree);
  }
}
