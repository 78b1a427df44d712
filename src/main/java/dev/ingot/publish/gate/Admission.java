package dev.ingot.publish.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.check.suite.ChecksSource;
import dev.ingot.engine.EngineImage;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Image;
import dev.ingot.oci.layer.LayerDigests;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.publish.AttachedArtifact;
import dev.ingot.publish.Attachments;
import dev.ingot.publish.gate.Results.Result;
import dev.ingot.publish.sbom.Sbom;
import dev.ingot.report.Proof;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.system.Failure;
import dev.ingot.system.Json;
import dev.ingot.system.Progress;
import dev.ingot.system.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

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

  private static final int MAX_NAMED = 10;

  /** Returns the attachments to publish with a stored image, or throws if the gate is closed. */
  public Attachments admit(String name, StoredImage image) {
    List<AttachedArtifact> attachments = AttachedArtifact.to(image.manifest(), image.store());
    List<Result> found = judge(name, image, attachments);
    if (!unverified && found.stream().noneMatch(it -> ranLayersOf(image, it.report()))) {
      LayerDigests.require(image, progress());
    }
    return toPublish(image.configDigest(), attachments, found);
  }

  /** The same for an engine's image. The results attached to its {@code copies} count too. */
  public Attachments admit(String name, EngineImage image, List<StoredImage> copies) {
    List<AttachedArtifact> elsewhere =
        copies.stream()
            .flatMap(it -> AttachedArtifact.to(it.manifest(), it.store()).stream())
            .toList();
    // The export makes a new manifest, so these results must be attached anew.
    List<Result> found =
        judge(name, image, elsewhere).stream()
            .map(it -> new Result(it.report(), it.source(), Optional.empty()))
            .toList();
    return toPublish(image.configDigest(), List.of(), found);
  }

  private List<Result> judge(String name, Image image, List<AttachedArtifact> attachments) {
    if (unverified) {
      progress().warn("publishing " + name + " unverified");
      return resultsIfReadable(image.configDigest(), attachments);
    }
    List<Result> found = results.of(image.configDigest(), attachments);
    requireOpenGate(name, image, found);
    return found;
  }

  /** Results belong to a config, but any manifest can name that config beside other layers. */
  private boolean ranLayersOf(StoredImage image, Report report) {
    Report.Image verified = report.image();
    return verified != null
        && image.manifest().digest().equals(verified.digest())
        && report.targets().stream()
            .filter(run -> !ignoredMachines.contains(run.machine()))
            .flatMap(run -> run.checks().stream())
            .anyMatch(check -> check.stage() == Stage.IMAGE && check.status().passed());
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

  private void requireOpenGate(String name, Image image, List<Result> found) {
    ChecksLabel label = checks.of(name, image.labels());
    Map<Digest, List<TargetResult>> bySuite = runsBySuite(found);
    List<TargetResult> runs = bySuite.getOrDefault(label.digest(), List.of());
    bySuite.remove(label.digest());
    long others =
        found.stream().filter(it -> bySuite.containsKey(it.report().checksDigest())).count();
    if (others > 0) {
      progress()
          .note(
              "Not counted: %s from a different set of checks (see --profile)"
                  .formatted(Text.count(others, "result")));
    }
    Gate gate = new Gate(label.suite(), runs);
    List<String> objections = new ArrayList<>(gate.objections(alsoRequired));
    String own = image.labels().get(ChecksLabel.NAME);
    if (own != null && !own.equals(label.json())) {
      List<TargetResult> ownRuns = bySuite.remove(Digest.of(own.getBytes(UTF_8)));
      Gate.failures(Objects.requireNonNullElse(ownRuns, List.of()))
          .forEach(it -> objections.add("among the image's own checks, " + it));
      warnOfDroppedStages(name, own, label);
    }
    // Such a failure may come from a profile that was since corrected, so nothing could clear it.
    warn(
        "a different set of checks (see --profile) found a fault in " + name,
        bySuite.values().stream().flatMap(it -> Gate.failures(it).stream()).toList());
    if (!objections.isEmpty()) {
      String nextStep =
          runs.isEmpty()
              ? "No result is known for this image. Results belong to a digest, so a rebuilt tag must be verified again."
              : "Fix what failed, and verify what is unproven: "
                  + targetsForStages(label.suite().kind());
      if (!label.suite().canProve(Stage.IMAGE) && objections.size() == 1) {
        throw Failure.image("The gate is closed for %s: %s".formatted(name, objections.get(0)));
      }
      String source =
          results.key().isPresent()
              ? "Only the results of \"ingot verify --attach --sign\" count."
              : "Run \"ingot verify\" here, or elsewhere with --attach, or pass its JSON report with --results.";
      throw Failure.image(
          "The gate is closed for %s (config sha256:%s):\n  - %s\n%s\n%s"
              .formatted(
                  name,
                  image.configDigest().shortHex(),
                  String.join("\n  - ", objections),
                  nextStep,
                  source));
    }
    Proof proof = new Proof(label.suite(), runs);
    Stream.of(Stage.BOOT, Stage.HARDWARE)
        .filter(stage -> label.suite().canProve(stage) && !proof.proves(stage))
        .forEach(
            stage ->
                progress()
                    .note(
                        "The %s stage is unproven, but not required. To require it, add it to publish.require"
                            .formatted(stage)));
    warn(
        "the latest run of some checks did not pass, for no known fault of " + name, gate.doubts());
  }

  private static String targetsForStages(Kind kind) {
    return kind == Kind.BOOTC
        ? "the image stage needs --on container or vm, boot needs --on vm, and hardware --on host or a fleet."
        : "the hardware stage needs --on host or a fleet, on machines that have the cards.";
  }

  /** The runs by the digest of their checks, without those of ignored machines. */
  private Map<Digest, List<TargetResult>> runsBySuite(List<Result> found) {
    Map<Digest, List<TargetResult>> runs = new LinkedHashMap<>();
    Set<String> unseen = new TreeSet<>(ignoredMachines);
    for (Result result : found) {
      List<TargetResult> same =
          runs.computeIfAbsent(result.report().checksDigest(), it -> new ArrayList<>());
      for (TargetResult run : result.report().targets()) {
        unseen.remove(run.machine());
        if (!ignoredMachines.contains(run.machine())) {
          same.add(run);
        }
      }
    }
    unseen.forEach(
        it -> progress().warn("--ignore-machine " + it + ": no result is from that machine"));
    return runs;
  }

  private void warnOfDroppedStages(String name, String ownLabel, ChecksLabel used) {
    try {
      for (Stage stage : ChecksLabel.read(ownLabel, name).suite().required()) {
        if (!used.suite().required().contains(stage) && !alsoRequired.contains(stage)) {
          progress()
              .warn("%s requires the %s stage, but --profile does not".formatted(name, stage));
        }
      }
    } catch (Failure e) { // --profile is the way to publish an image whose label is unreadable.
      progress().warn("cannot tell which stages " + name + " requires: " + e.getMessage());
    }
  }

  private void warn(String heading, List<String> items) {
    if (!items.isEmpty()) {
      List<String> lines = new ArrayList<>(items.subList(0, Math.min(items.size(), MAX_NAMED)));
      if (items.size() > MAX_NAMED) {
        lines.add("and %d more".formatted(items.size() - MAX_NAMED));
      }
      progress().warn(heading + ":\n  - " + String.join("\n  - ", lines));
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
