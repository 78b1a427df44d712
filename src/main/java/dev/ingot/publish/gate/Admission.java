package dev.ingot.publish.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.check.Stage;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.oci.Digest;
import dev.ingot.oci.store.Artifact;
import dev.ingot.publish.AttachedArtifact;
import dev.ingot.publish.Attachments;
import dev.ingot.publish.sbom.Sbom;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import dev.ingot.system.Progress;
import dev.ingot.system.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Puts an image before the gate, with the results that belong to its content.
 *
 * @param unverified whether to let it through unasked
 */
public record Admission(
    ChecksSource checks,
    Results results,
    Set<Stage> alsoRequired,
    Set<String> ignoredMachines,
    boolean unverified) {

  public static final String WAIVER = "application/vnd.dev.ingot.waiver.v1+json";

  /** Returns only if the gate opens: with what must travel with the image. */
  public Attachments admit(
      String name,
      Digest configDigest,
      Map<String, String> labels,
      List<AttachedArtifact> attachments) {
    List<Result> found =
        unverified
            ? whatever(name, configDigest, attachments)
            : results.of(configDigest, attachments);
    if (!unverified) {
      requireOpenGate(name, configDigest, checks.of(name, labels), found);
    }
    List<AttachedArtifact> carried =
        new ArrayList<>(
            attachments.stream().filter(it -> unverified || !it.is(ResultArtifact.TYPE)).toList());
    List<Artifact> fresh = new ArrayList<>();
    for (Result result : found) {
      result
          .attached()
          .ifPresentOrElse(
              carried::add,
              () -> fresh.addAll(ResultArtifact.of(result.report(), Optional.empty())));
    }
    if (attachments.stream().noneMatch(it -> it.is(Sbom.TYPE))) {
      Sbom.kept(results.invocation().environment(), configDigest)
          .ifPresent(sbom -> fresh.add(sbom.artifact()));
    }
    if (unverified || !ignoredMachines.isEmpty()) {
      fresh.add(waiver(configDigest));
    }
    return new Attachments(carried, fresh);
  }

  private void requireOpenGate(
      String name, Digest configDigest, ChecksLabel label, List<Result> found) {
    List<Report> counted =
        found.stream()
            .map(Result::report)
            .filter(report -> report.checksDigest().equals(label.digest()))
            .toList();
    if (counted.size() < found.size()) {
      progress()
          .note(
              "Not counted: %s of other checks than these (see --profile)"
                  .formatted(Text.count(found.size() - counted.size(), "result")));
    }
    List<TargetResult> all = counted.stream().flatMap(report -> report.targets().stream()).toList();
    for (String machine : new TreeSet<>(ignoredMachines)) {
      if (all.stream().noneMatch(run -> run.machine().equals(machine))) {
        progress().warn("--ignore-machine " + machine + ": no result is from that machine");
      }
    }
    List<TargetResult> runs =
        all.stream().filter(run -> !ignoredMachines.contains(run.machine())).toList();
    List<String> objections = new Gate(label.suite(), runs).objections(alsoRequired);
    if (!objections.isEmpty()) {
      String nextStep =
          runs.isEmpty()
              ? "No result is known for this content. Results belong to a digest, so a tag that was rebuilt needs verifying again."
              : "Fix what failed, and verify what is unproven: boot needs --on vm, and hardware --on host or a fleet.";
      String source =
          results.key().isPresent()
              ? "Only the results of \"ingot verify --attach --sign\" count."
              : "Run \"ingot verify\" here, or elsewhere with --attach, or bring its JSON report with --results.";
      throw Failure.image(
          "The gate is closed for %s (config sha256:%s):\n  - %s\n%s\n%s"
              .formatted(
                  name,
                  configDigest.shortHex(),
                  String.join("\n  - ", objections),
                  nextStep,
                  source));
    }
  }

  /** What is known travels all the same, but nothing may stop the run. */
  private List<Result> whatever(
      String name, Digest configDigest, List<AttachedArtifact> attachments) {
    progress().warn("publishing " + name + " unverified");
    try {
      return results.of(configDigest, attachments);
    } catch (Failure e) {
      progress().warn(e.getMessage().lines().findFirst().orElse(""));
      return List.of();
    }
  }

  /** Tells whoever finds the image that the gate was eased. */
  private Artifact waiver(Digest configDigest) {
    Set<String> machines = new TreeSet<>(ignoredMachines);
    ObjectNode json =
        Json.MAPPER
            .createObjectNode()
            .put("version", 1)
            .put("configDigest", configDigest.toString())
            .put("unverified", unverified);
    machines.forEach(json.putArray("ignoredMachines")::add);
    return new Artifact(
        WAIVER,
        unverified
            ? Map.of("dev.ingot.unverified", "true")
            : Map.of("dev.ingot.ignoredMachines", String.join(",", machines)),
        List.of(
            new Artifact.Part("waiver.json", "application/json", (json + "\n").getBytes(UTF_8))));
  }

  private Progress progress() {
    return results.invocation().progress();
  }
}
