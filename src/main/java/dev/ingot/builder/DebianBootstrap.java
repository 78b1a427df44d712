package dev.ingot.builder;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Platform;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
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
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Debian base that mmdebstrap makes from packages alone, kept in the cache for a week. */
final class DebianBootstrap {
  private static final Duration MAX_AGE = Duration.ofDays(7);
  private static final Duration TIME_LIMIT = Duration.ofHours(1);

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

  StoredImage image(boolean refresh) {
    return SafeFiles.locked(
        Path.of(layout.directory() + ".lock"),
        () -> refresh ? create() : cached().orElseGet(this::create));
  }

  private Optional<StoredImage> cached() {
    try {
      StoredImage image = stores.resolve(layout.withTag(OneLayerImage.TAG), platform);
      Instant created = image.config().created().orElse(Instant.EPOCH);
      invocation
          .progress()
          .note("Debian %s in the cache is %s old".formatted(suite, Age.of(created)));
      if (created.plus(MAX_AGE).isBefore(Instant.now())) {
        return Optional.empty();
      }
      try (InputStream layer = image.store().openBlob(image.manifest().layers().get(0))) {
        layer.transferTo(OutputStream.nullOutputStream()); // Reading it all verifies its digest.
      }
      return Optional.of(image);
    } catch (Failure | IOException e) {
      SafeFiles.deleteTree(layout.directory()); // It is missing or damaged, so start again.
      return Optional.empty();
    }
  }

  private StoredImage create() {
    if (invocation.environment().which("mmdebstrap").isEmpty()) {
      throw new Unavailable(
          "bootstrap:debian/" + suite + " needs mmdebstrap, which is not on PATH");
    }
    invocation.progress().note("Making Debian " + suite + " with mmdebstrap");
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory()) {
      Path tar = scratch.value().resolve("root.tar");
      Command script =
          Command.of("sh", "-c", Resources.text(DebianBootstrap.class, "bootstrap.sh"), "bootstrap")
              .withVariables(Map.of("TMPDIR", scratch.value().toString()))
              .withTimeout(TIME_LIMIT);
      String architecture =
          DEBIAN_ARCHITECTURES.getOrDefault(platform.architecture(), platform.architecture());
      Cleanup.Task removeLeftovers =
          invocation.cleanup().defer(() -> invocation.processes().run(script.with("clean")));
      try (removeLeftovers) {
        String needs =
            Platform.current().matches(platform)
                ? ""
                : " (which takes the packages qemu-user-static and arch-test)";
        invocation
            .processes()
            .run(script.with("make", suite, architecture, tar.toString()))
            .orFail("make Debian " + suite + " for " + platform + needs);
      }
      return cache(tar);
    }
  }

  private StoredImage cache(Path tar) {
    removeExpired();
    NewLayer layer =
        NewLayer.write(Path.of(tar + ".gz"), Compression.GZIP, out -> Files.copy(tar, out));
    return new OneLayerImage(layer, platform, "mmdebstrap --variant=apt " + suite)
        .putIn(stores.open(layout));
  }

  /** Waits an extra day, because another run may still be reading a blob that has just expired. */
  private void removeExpired() {
    long limit = Instant.now().minus(MAX_AGE.plusDays(1)).toEpochMilli();
    File[] blobs =
        layout
            .directory()
            .resolve("blobs/sha256")
            .toFile()
            .listFiles(blob -> blob.lastModified() < limit);
    Stream.ofNullable(blobs).flatMap(Stream::of).map(File::toPath).forEach(SafeFiles::deleteTree);
  }
}
