package dev.ingot.cli;

import dev.ingot.builder.Pruning;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Invocation;
import dev.ingot.system.Text;
import dev.ingot.verify.apptainer.ApptainerImage;
import dev.ingot.yaml.Scalars;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "prune",
    description =
        "Remove the foundations and caches that Ingot has not used for a while from this machine.")
final class PruneCommand implements Callable<Integer> {

  @ParentCommand private IngotCommand ingot;

  @Option(
      names = "--older-than",
      paramLabel = "AGE",
      description =
          "Keep what was used within this time, such as 12h or 30d. 0 keeps nothing. Default: ${DEFAULT-VALUE}.")
  private String olderThan = "14d";

  @Option(names = "--dry-run", description = "Only list what would be removed.")
  private boolean dryRun;

  @Override
  public Integer call() {
    Instant limit = Instant.now().minus(Failure.reading("--older-than", () -> age(olderThan)));
    Invocation invocation = ingot.invocation();
    Path converted = ApptainerImage.directory(invocation.environment());
    List<Pruning.Item> items =
        new Pruning(invocation, ingot.engines(), converted).unusedSince(limit);
    int exitCode = 0;
    for (Pruning.Item item : items) {
      try {
        if (!dryRun) {
          item.removal().run();
        }
        ingot
            .terminal()
            .out()
            .println((dryRun ? "Would remove " : "Removed ") + Text.oneLine(item.title()));
      } catch (Failure e) { // For example, a container uses the image.
        invocation.cleanup().throwIfStopping();
        invocation.progress().warn(e.getMessage());
        exitCode = FailureKind.ENVIRONMENT.exitCode();
      }
    }
    if (items.isEmpty()) {
      invocation.progress().note("Nothing of Ingot's has gone unused for " + olderThan);
    }
    return exitCode;
  }

  private static Duration age(String text) {
    Matcher parts =
        Scalars.matching(text, "0|([0-9]{1,5})([dhms])", "an age such as 14d, 12h or 0");
    if (parts.group(1) == null) {
      return Duration.ZERO;
    }
    return Duration.parse((parts.group(2).equals("d") ? "P" : "PT") + text);
  }
}
