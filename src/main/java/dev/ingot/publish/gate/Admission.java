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
import dev.ingot.publish.gate.Results.Result;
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
 * Decides whether one image may be published: collects its {@link Results}, asks the {@link Gate},
 * and lists the {@link Attachments} to publish with it.
 *
 * @param unverified whether to skip the gate
 */
public record Admission(
    ChecksSource checks,
    Results results,
    Set<Stage> alsoRequired,
    Set<String> ignoredMachines,
    boolean unverified) {

  public static final String WAIVER = "application/vnd.dev.ingot.waiver.v1+json";

  /** Returns the attachments to publish with the image, or throws if the gate is closed. */
  public Attachments admit(
      String name,
      Digest configDigest,
      Map<String, String> labels,
      List<AttachedArtifact> attachments) {
    List<Result> found;
    if (unverified) {
      progress().warn("publishing " + name + " unverified");
      found = resultsIfReadable(configDigest, attachments);
    } else {
      found = results.of(configDigest, attachments);
      requireOpenGate(name, configDigest, checks.of(name, labels), found);
    }
    return toPublish(configDigest, attachments, found);
  }

  private Attachments toPublish(
      Digest configDigest, List<AttachedArtifact> attachments, List<Result> found) {
    // Attached results are copied only if they were accepted, unless the gate was skipped.
    List<AttachedArtifact> copied =
        new ArrayList<>(
            attachments.stream().filter(it -> unverified || !it.is(ResultArtifact.TYPE)).toList());
    List<Artifact> created = new ArrayList<>();
    for (Result result : found) {
      if (result.attached().isPresent()) {
        copied.add(result.attached().get());
      } else {
        created.addAll(ResultArtifact.of(result.report(), Optional.empty()));
      }
    }
    if (attachments.stream().noneMatch(it -> it.is(Sbom.TYPE))) {
      Sbom.saved(results.invocation().environment(), configDigest)
          .ifPresent(sbom -> created.add(sbom.artifact()));
    }
    if (unverified || !ignoredMachines.isEmpty()) {
      created.add(waiver(configDigest));
    }
    return new Attachments(copied, created);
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
              "Not counted: %s from a different set of checks (see --profile)"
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
              ? "No result is known for this image. Results belong to a digest, so a rebuilt tag must be verified again."
              : "Fix what failed, and verify what is unproven: boot needs --on vm, and hardware --on host or a fleet.";
      String source =
          results.key().isPresent()
              ? "Only the results of \"ingot verify --attach --sign\" count."
              : "Run \"ingot verify\" here, or elsewhere with --attach, or pass its JSON report with --results.";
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

  /** With --unverified, results are still published, but an unreadable one is only a warning. */
  private List<Result> resultsIfReadable(Digest configDigest, List<AttachedArtifact> attachments) {
    try {
      return results.of(configDigest, attachments);
    } catch (Failure e) {
      progress().warn(e.getMessage().lines().findFirst().orElse(""));
      return List.of();
    }
  }

  /** Records next to the image that the gate was skipped, or that machines were ignored. */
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
