package dev.ingot.publish.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.Annotations;
import dev.ingot.oci.store.Artifact;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.report.Report;
import dev.ingot.report.ReportSize;
import dev.ingot.report.TargetResult;
import dev.ingot.report.format.JsonFormat;
import dev.ingot.system.Failure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A JSON report as an OCI artifact, with a Sigstore bundle if it was signed. */
public final class ResultArtifact {

  public static final String TYPE = "application/vnd.dev.ingot.result.v1+json";
  public static final String REPORT = "application/json";

  private ResultArtifact() {}

  /** One artifact, or several for a fleet whose report is over the limit. */
  public static List<Artifact> of(Report report, Optional<Cosign> signer) {
    return ReportSize.split(report).stream().map(part -> artifact(part, signer)).toList();
  }

  private static Artifact artifact(Report report, Optional<Cosign> signer) {
    byte[] json = new JsonFormat().render(report).getBytes(UTF_8);
    if (json.length > ReportSize.MAX_STORED_BYTES) {
      throw Failure.environment("cannot attach the result: it is larger than the limit of 4 MB");
    }
    List<Artifact.Part> parts =
        new ArrayList<>(List.of(new Artifact.Part("result.json", REPORT, json)));
    signer.ifPresent(
        cosign ->
            parts.add(new Artifact.Part("result.sigstore.json", Cosign.BUNDLE, cosign.sign(json))));
    // Nothing here depends on the clock, so attaching a report twice stores it once.
    Instant finished =
        report.targets().stream()
            .map(TargetResult::finished)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    Map<String, String> annotations =
        Map.of(
            Annotations.CREATED,
            finished.toString(),
            "dev.ingot.status",
            String.valueOf(report.status()));
    return new Artifact(TYPE, annotations, parts);
  }
}
