package dev.ingot.cli.options;

import dev.ingot.check.Stage;
import dev.ingot.cli.IngotCommand;
import dev.ingot.cli.console.Terminal;
import dev.ingot.report.Report;
import dev.ingot.report.format.ConsoleFormat;
import dev.ingot.report.format.ReportFile;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.system.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The options that say where the report is written, and whether a warning fails the run. */
public final class ReportOptions {
  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Also write a report: .json, .xml (JUnit), .md or .html.")
  private List<ReportFile> files = new ArrayList<>();

  @Option(names = "--strict", description = "Exit 1 on a warning.")
  private boolean strict;

  /** Call it before anything that can fail. */
  public void removeOld(Progress progress) {
    files.forEach(file -> file.removeOld(progress));
  }

  /**
   * Shows the report, writes it to the files, saves it, and returns the exit code. If one of them
   * fails, the others are still tried, so that a failed check still reaches the gate.
   */
  public int deliver(
      Report report,
      Set<Stage> required,
      List<Consumer<Report>> savers,
      IngotCommand ingot,
      Terminal.Screen screen) {

    screen.stream().print(new ConsoleFormat(screen.showsColour()).render(report));
    Cleanup cleanup = ingot.invocation().cleanup();
    List<Consumer<Report>> writers = new ArrayList<>();
    files.forEach(file -> writers.add(it -> file.write(it, cleanup)));
    writers.addAll(savers);
    List<FailureKind> faults = new ArrayList<>();
    report.fault(required, strict).ifPresent(faults::add);
    for (Consumer<Report> writer : writers) {
      try {
        writer.accept(report);
      } catch (Failure e) {
        cleanup.throwIfStopping();
        ingot.terminal().error(e.getMessage());
        faults.add(e.kind());
      }
    }
    // A fault of the image takes priority over the others.
    return faults.stream().mapToInt(FailureKind::exitCode).min().orElse(0);
  }
}
