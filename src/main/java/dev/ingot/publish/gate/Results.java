package dev.ingot.publish.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.http.Unavailable;
import dev.ingot.oci.Digest;
import dev.ingot.publish.AttachedArtifact;
import dev.ingot.publish.sign.Cosign;
import dev.ingot.report.LocalResults;
import dev.ingot.report.Report;
import dev.ingot.report.TargetResult;
import dev.ingot.report.format.JsonFormat;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Gathers the results of an image: those attached to it, this machine's own, and {@code --results}.
 * One that cannot be read may be a failure, and one from the future would clear any, so either
 * stops it.
 *
 * @param key if present, only attached results that it signed count
 */
public record Results(Invocation invocation, List<Path> given, Optional<Cosign> key) {

  private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(5);

  /** Each result that is about exactly this content, once. */
  List<Result> of(Digest configDigest, List<AttachedArtifact> attachments) {
    Map<Report, Result> results = new LinkedHashMap<>();
    BiConsumer<String, Result> add =
        (name, result) -> {
          Report.Image image = result.report().image();
          if (image == null || !image.configDigest().equals(configDigest)) {
            invocation
                .progress()
                .note(
                    "%s is not about the image with config %s, and does not count"
                        .formatted(name, configDigest.shortHex()));
          } else if (key.isPresent() && !liesWhereItWasSigned(result, image)) {
            invocation
                .progress()
                .note(name + " was signed for another manifest, and does not count");
          } else {
            results.putIfAbsent(result.report(), result);
          }
        };
    int unsigned = 0;
    for (AttachedArtifact attached :
        attachments.stream().filter(it -> it.is(ResultArtifact.TYPE)).toList()) {
      if (key.isPresent() && attached.part(Cosign.BUNDLE).isEmpty()) {
        unsigned++;
      } else {
        add.accept(attached.toString(), new Result(read(attached), Optional.of(attached)));
      }
    }
    List<Path> local = new LocalResults(invocation.environment()).filesFor(configDigest);
    if (key.isEmpty()) {
      local.forEach(file -> add.accept(file.toString(), read(file, "Delete that file")));
      given.forEach(file -> add.accept(file.toString(), read(file, "Leave it out of --results")));
    } else if (unsigned + local.size() + given.size() > 0) {
      invocation
          .progress()
          .note(
              "Not counted, as --results-key is given: "
                  + Text.count(unsigned + local.size() + given.size(), "unsigned result"));
    }
    return List.copyOf(results.values());
  }

  /** Anyone can put other layers under a proven config, and not every engine would notice. */
  private static boolean liesWhereItWasSigned(Result result, Report.Image image) {
    return result
        .attached()
        .flatMap(attached -> attached.manifest().subject())
        .filter(subject -> subject.equals(image.digest()))
        .isPresent();
  }

  private Result read(Path file, String removal) {
    Report report = readable(() -> JsonFormat.read(file, invocation.progress()::warn), removal);
    return new Result(notFromTheFuture(report, file.toString(), removal), Optional.empty());
  }

  private Report read(AttachedArtifact attached) {
    String removal = attached.removal();
    Supplier<Failure> empty = () -> Failure.environment(attached + ": holds no report");
    byte[] json =
        readable(
            () -> attached.read(attached.part(ResultArtifact.REPORT).orElseThrow(empty)), removal);
    Optional<byte[]> bundle =
        readable(() -> attached.part(Cosign.BUNDLE).map(attached::read), removal);
    if (bundle.isPresent() && Cosign.contradicts(bundle.get(), json)) {
      throw stop(
          "the result %s has a bad signature: it was changed after signing".formatted(attached),
          removal);
    }
    if (key.isPresent() && !key.get().verifies(json, bundle.orElseThrow())) {
      throw stop(
          "the result %s has a bad signature: --results-key did not make it".formatted(attached),
          removal);
    }
    Report report =
        readable(() -> JsonFormat.parse(new String(json, UTF_8), attached.toString()), removal);
    return notFromTheFuture(report, attached.toString(), removal);
  }

  private static <T> T readable(Supplier<T> reading, String removal) {
    try {
      return reading.get();
    } catch (Unavailable e) {
      throw e; // The registry is down, which is no reason to remove anything.
    } catch (Failure e) {
      throw stop(
          "cannot read a result: " + e.getMessage().replaceFirst("^cannot read ", ""), removal);
    }
  }

  private static Report notFromTheFuture(Report report, String name, String removal) {
    Instant latest = Instant.now().plus(CLOCK_TOLERANCE);
    for (TargetResult run : report.targets()) {
      if (run.finished().isAfter(latest)) {
        throw stop(
            "the result %s is dated %s, in the future".formatted(name, run.finished()),
            removal + ", set the clock right");
      }
    }
    return report;
  }

  private static Failure stop(String problem, String removal) {
    return Failure.environment("%s\n%s, and verify again.".formatted(problem, removal));
  }
}
