package dev.ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.Platform;
import dev.ingot.publish.diff.Comparer;
import dev.ingot.publish.diff.Difference;
import dev.ingot.publish.diff.DifferenceFormat;
import dev.ingot.report.format.ReportFile;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "diff",
    description = "Show what changed between two images, and how much a host must download.")
final class DiffCommand implements Runnable {

  @ParentCommand private IngotCommand ingot;

  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "A name in the engine, a registry reference, or oci:DIR[:TAG].")
  private String oldImage;

  @Parameters(
      index = "1",
      paramLabel = "NEW",
      description = "The same, for the image to compare with it.")
  private String newImage;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Also write the changes to a .md or .json file. May be repeated.")
  private List<Path> reports = new ArrayList<>();

  @Option(
      names = "--platform",
      paramLabel = "PLATFORM",
      description = "Which images of an index to compare. Default: this machine's.")
  private @Nullable Platform platform;

  @Override
  public void run() {
    Invocation invocation = ingot.invocation();
    Map<Path, DifferenceFormat> formats = new LinkedHashMap<>();
    reports.forEach(file -> formats.put(file, DifferenceFormat.forFile(file)));
    reports.forEach(file -> ReportFile.removeOld(file, invocation.progress()));
    Difference difference =
        new Comparer(invocation, ingot.images(), Optional.ofNullable(platform))
            .compare(oldImage, newImage);
    ingot.terminal().out().print(DifferenceFormat.TEXT.render(difference));
    formats.forEach(
        (file, format) ->
            SafeFiles.write(
                invocation.cleanup(),
                file,
                out -> out.write(format.render(difference).getBytes(UTF_8))));
  }
}
