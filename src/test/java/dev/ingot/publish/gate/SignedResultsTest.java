package dev.ingot.publish.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.LayoutReference;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.Stores;
import dev.ingot.publish.AttachedArtifact;
import dev.ingot.publish.Attachments;
import dev.ingot.publish.Runs;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.report.Report;
import dev.ingot.report.format.JsonFormat;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Shell;
import dev.ingot.system.Invocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses a fake cosign that accepts every signature. */
class SignedResultsTest {
  @TempDir private Path directory;

  @Test
  void aSignedResultCountsOnlyOnTheManifestThatItNames() {
    Path cosign = Fixtures.script(directory.resolve("bin/cosign"), "exit 0");
    try (Invocation invocation =
        Shell.invocation(
            Map.of("PATH", cosign.getParent().toString(), "INGOT_HOME", directory.toString()))) {
      Store store =
          new Stores(invocation, new ConnectionOptions(List.of(), Set.of()))
              .open(LayoutReference.of(directory.resolve("images")));
      Descriptor config = store.putBlob(MediaTypes.CONFIG, "{}".getBytes(UTF_8));
      Manifest proven = image(store, config, "original");
      Manifest swapped = image(store, config, "something else");
      Attachments signed = new Attachments(List.of(), List.of(signedFor(proven, config)));
      signed.attachTo(proven, store, invocation);
      signed.attachTo(swapped, store, invocation);

      Results results =
          new Results(
              invocation, List.of(), Optional.of(Cosign.verifyingWith("env://KEY", invocation)));

      assertThat(results.of(config.digest(), AttachedArtifact.to(proven, store))).hasSize(1);
      assertThat(AttachedArtifact.to(swapped, store)).hasSize(1);
      assertThat(results.of(config.digest(), AttachedArtifact.to(swapped, store))).isEmpty();
    }
  }

  private static Manifest image(Store store, Descriptor config, String layer) {
    Descriptor stored = store.putBlob(MediaTypes.GZIP_LAYER, layer.getBytes(UTF_8));
    Manifest manifest = Manifest.image(config, List.of(stored), Map.of());
    store.putManifest(manifest);
    return manifest;
  }

  private static Artifact signedFor(Manifest manifest, Descriptor config) {
    Report report =
        Report.of(
            new Report.Image("image", manifest.digest(), config.digest()),
            Runs.LABEL,
            List.of(Runs.run("host a 0 files=pass")),
            Set.of());
    String bundle = "{\"mediaType\": \"%s\"}".formatted(Cosign.BUNDLE);
    return new Artifact(
        ResultArtifact.TYPE,
        Map.of(),
        List.of(
            new Artifact.Part(
                "result", ResultArtifact.REPORT, new JsonFormat().render(report).getBytes(UTF_8)),
            new Artifact.Part("bundle", Cosign.BUNDLE, bundle.getBytes(UTF_8))));
  }
}
