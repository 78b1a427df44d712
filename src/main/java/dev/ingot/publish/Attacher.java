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

/** Stores what {@code verify} found beside the image, for a {@code publish} on another machine. */
public final class Attacher {

  private final Invocation invocation;
  private final StoredImage image;
  private final Optional<Cosign> signer;

  /** Fails at once if it may not write there, before a run on scarce hardware is spent. */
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

  /** Attaches an SBOM unasked, if there is none yet and the image need not be fetched for it. */
  public void offerSbom(ImageUnderTest underTest) {
    try {
      boolean atHand =
          underTest
              .engines()
              .find()
              .flatMap(engine -> engine.inspect(image.config().digest().toString()))
              .isPresent();
      if (atHand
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
