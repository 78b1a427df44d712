package dev.ingot.publish;

import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.publish.gate.ResultArtifact;
import dev.ingot.publish.sbom.Sbom;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.report.Report;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.verify.ImageUnderTest;
import java.util.List;
import java.util.Optional;

/**
 * Attaches the results of {@code verify} to the image, for a {@code publish} on another machine.
 */
public final class Attacher {

  private final Invocation invocation;
  private final StoredImage image;
  private final Optional<Cosign> signer;

  /** Fails early if the store is not writable, so that no time on scarce hardware is wasted. */
  public Attacher(Invocation invocation, StoredImage image, Optional<Cosign> signer) {
    this.invocation = invocation;
    this.image = image;
    this.signer = signer;
    Artifact.prepare(image.store());
  }

  public void attach(Report report) {
    attach(ResultArtifact.of(report, signer), "the result");
  }

  public void attach(Sbom sbom) {
    attach(List.of(sbom.artifact()), "the SBOM");
  }

  /** Attaches an SBOM if the image has none, unless that would require pulling the image. */
  public void attachSbomIfMissing(ImageUnderTest underTest) {
    try {
      boolean inEngine =
          underTest.engines().find().flatMap(engine -> engine.find(image)).isPresent();
      if (inEngine
          && AttachedArtifact.to(image.manifest(), image.store()).stream()
              .noneMatch(it -> it.is(Sbom.TYPE))) {
        attach(Sbom.of(underTest, invocation));
      }
    } catch (Failure e) {
      invocation.progress().warn("no SBOM was attached: " + e.getMessage());
    }
  }

  private void attach(List<Artifact> artifacts, String what) {
    new Attachments(List.of(), artifacts).attachTo(image.manifest(), image.store(), invocation);
    invocation.progress().note("Attached " + what + " to " + image.reference());
  }
}
