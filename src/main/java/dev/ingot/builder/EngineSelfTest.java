package dev.ingot.builder;

import dev.ingot.builder.engine.Secret;
import dev.ingot.builder.plan.Fingerprint;
import dev.ingot.engine.Container;
import dev.ingot.engine.ContainerRun;
import dev.ingot.engine.Engine;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.layer.NewLayer;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.oci.store.Stores;
import dev.ingot.profile.Profile;
import dev.ingot.profile.ProfileLoader;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Command;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * Finds out whether an engine can build and run by having {@link Builder} build a profile, and
 * running the result. It needs no network: the base contains only this machine's own {@code true}
 * and its libraries.
 */
public final class EngineSelfTest {

  private static final Pattern LIBRARY = Pattern.compile("/\\S+(?= \\(0x)");
  private static final String PROFILE =
      """
      version: 1
      name: self-test
      base: {from: "oci:base"}
      containerfile: Containerfile
      files: {/tested: {text: tested}}
      """;
  private static final String CONTAINERFILE =
      """
      ARG BASE
      FROM ${BASE}
      RUN --mount=type=secret,id=test,required=true --mount=type=cache,target=/cache ["/true"]
      """;

  private final Invocation invocation;
  private final Engines engines;
  private final Engine engine;

  public EngineSelfTest(Invocation invocation, Engines engines) {
    this.invocation = invocation.withProgress(new Progress.Silent());
    this.engines = engines;
    this.engine = engines.require("building");
  }

  /** Returns if both work, and otherwise fails with the engine's error message. */
  public void buildAndRun() {
    String name = "localhost/ingot/self-test:" + UUID.randomUUID();
    Stores stores = new Stores(invocation, ConnectionOptions.DEFAULT);
    try (Cleanup.Resource<Path> scratch = invocation.scratchDirectory()) {
      StoredImage base = writeBase(scratch.value(), stores);
      List.of(
              ImageTransfer.importedName(base),
              new Fingerprint(base.configDigest()).nameInEngine(),
              name)
          .forEach(made -> invocation.cleanup().defer(() -> engine.removeWithParents(made)));
      build(scratch.value(), name, stores);
    }
    try (Container container = engine.prepare(ContainerRun.of(name, "/true"))) {
      invocation.processes().run(container.command()).orFail("run a container");
    }
  }

  private void build(Path directory, String name, Stores stores) {
    BuildOptions options =
        BuildOptions.inEngine(name, List.of(Secret.of("test", UUID.randomUUID().toString())));
    try {
      Files.writeString(directory.resolve("Containerfile"), CONTAINERFILE);
      Path file = Files.writeString(directory.resolve("self-test.yaml"), PROFILE);
      Profile profile = new ProfileLoader(warning -> {}).load(file.toString(), Map.of());
      String unused = new Builder(invocation, engines, stores).build(profile, options);
    } catch (IOException e) {
      throw Failure.io("write a test profile to " + directory, e);
    } catch (Failure e) {
      throw Failure.environment("cannot build an image: " + e.getMessage());
    }
  }

  /** No two are the same, so nothing comes from a cache, and no run removes another's image. */
  private StoredImage writeBase(Path directory, Stores stores) {
    Path program = invocation.environment().which("true").orElse(Path.of("/bin/true"));
    String linked = invocation.processes().run(Command.of("ldd", program.toString())).stdout();
    Map<String, Path> files = new TreeMap<>(Map.of("/true", program));
    LIBRARY
        .matcher(linked)
        .results()
        .map(MatchResult::group)
        .forEach(it -> files.put(it, Path.of(it)));
    NewLayer layer =
        NewLayer.write(directory.resolve("layer"), Compression.GZIP, out -> writeTar(files, out));
    Store store = stores.open(LayoutReference.of(directory.resolve("base")));
    return new OneLayerImage(layer, engine.platform(), "ingot doctor " + UUID.randomUUID())
        .putIn(store);
  }

  private static void writeTar(Map<String, Path> files, OutputStream out) throws IOException {
    TarArchiveOutputStream tar = new TarArchiveOutputStream(out);
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    for (Map.Entry<String, Path> file : files.entrySet()) {
      TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
      entry.setMode(0755);
      entry.setSize(Files.size(file.getValue()));
      tar.putArchiveEntry(entry);
      Files.copy(file.getValue(), tar);
      tar.closeArchiveEntry();
    }
    tar.finish();
  }
}
