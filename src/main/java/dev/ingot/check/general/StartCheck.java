package dev.ingot.check.general;

import dev.ingot.check.BuiltInCheck;
import dev.ingot.check.Check;
import dev.ingot.check.CheckContext;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.system.Text;
import dev.ingot.yaml.RecordSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An engine must be able to start the image as it is configured. That the probe runs at all proves
 * the user. The command is inspected, and never run.
 *
 * @param command the image's entrypoint, followed by its cmd
 */
public record StartCheck(List<String> command) implements BuiltInCheck {
  public static final CheckType TYPE =
      new CheckType(
          "start",
          Stage.IMAGE,
          RecordSchema.of(List.of(), values -> new StartCheck(List.of())),
          Duration.ofMinutes(1));

  /** By ELF's {@code e_machine}. */
  private static final Map<String, String> ARCHITECTURES =
      Map.of(
          "3", "386", "21", "ppc64", "22", "s390x", "40", "arm", "62", "amd64", "183", "arm64",
          "243", "riscv");

  /** NVIDIA's container toolkit mounts these from the host. */
  private static final Pattern HOST_LIBRARY =
      Pattern.compile("\\blib(cuda|nvcuvid|nvoptix|nvidia-[\\w-]+)\\.so[.0-9]*: ");

  private static final String INSTALL = "Install it, or correct \"entrypoint\" or \"cmd\".";
  private static final String RESAVE = "Save it as UTF-8 with LF line endings and no BOM.";
  private static final String REBUILD = "Use a build for this image's architecture and C library.";
  private static final String PERMIT = "Change its mode or owner, or the image's \"user\".";

  @Override
  public Check withContext(CheckContext context) {
    // An entrypoint of one empty word is how an image drops that of its base.
    List<String> entrypoint =
        context.entrypoint().equals(List.of("")) ? List.of() : context.entrypoint();
    return new StartCheck(Stream.concat(entrypoint.stream(), context.cmd().stream()).toList());
  }

  @Override
  public Probe probe() {
    List<String> arguments =
        StartCommand.filesOf(command).stream()
            .flatMap(file -> Stream.of(Text.enumName(file.use()), file.name()))
            .toList();
    return Probe.inImage(Probe.script(StartCheck.class, "start.sh", arguments));
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.image();
    List<List<String>> directory = output.rows("directory", 2);
    List<List<String>> faults = output.rows("fault", 4);
    List<String> programs = output.column("program");
    if (!output.has("end")
        || !output.has("user")
        || directory.isEmpty()
        || programs.size() + faults.size()
            != StartCommand.filesOf(command).stream()
                .filter(file -> file.use() != StartCommand.Use.WRAPPED)
                .count()) {
      return Finding.error("cannot inspect the image's command: %s", output.errorLine());
    }
    String where =
        "as user %s in %s".formatted(output.column("user").get(0), directory.get(0).get(1));
    List<Finding> findings = new ArrayList<>();
    faults.forEach(row -> findings.add(judge(row.get(0), row.get(1), row.get(2), row.get(3))));
    if (!directory.get(0).get(0).equals("open")) {
      findings.add(
          Finding.warn("it starts %s, which that user cannot enter", where)
              .remedy("Change the directory's mode or owner, or \"workdir\"."));
    }
    // The wrapper may first change PATH or the directory, so this is not certain.
    for (List<String> row : output.rows("unwrapped", 2)) {
      findings.add(
          Finding.warn(
                  "%s passes %s to exec, but the image has no such program", row.get(0), row.get(1))
              .remedy(INSTALL));
    }
    for (List<String> row : output.rows("closed", 2)) {
      findings.add(
          Finding.warn(
                  "%s is on a search path, but the image's user cannot enter %s",
                  row.get(0), row.get(1))
              .remedy(PERMIT));
    }
    return findings.stream()
        .min(Comparator.comparing(Finding::status))
        .orElseGet(
            () ->
                programs.isEmpty()
                    ? Finding.pass("it starts %s, and has no command of its own", where)
                    : Finding.pass("%s can start %s", String.join(" with ", programs), where));
  }

  private Finding judge(String fault, String file, String neededBy, String detail) {
    String it = neededBy.isEmpty() ? file : "%s, the interpreter of %s,".formatted(file, neededBy);
    return switch (fault) {
      case "missing" ->
          !file.startsWith("/")
                  && StartCommand.filesOf(command)
                      .contains(new StartCommand.Needed(StartCommand.Use.SCRIPT, file))
              ? Finding.warn("the script %s is not in the working directory", file)
                  .remedy("Add it to the image, unless it is mounted there.")
              : fail(it + " does not exist", remedyForName(file, neededBy));
      case "not-on-path" ->
          fail("%s is not on PATH (%s)".formatted(it, detail), remedyForName(file, neededBy));
      case "maybe-on-path" ->
          Finding.warn("%s is not on PATH, unless %s puts it there", it, detail).remedy(INSTALL);
      case "broken-link" -> fail(it + " is a broken link to " + detail, INSTALL);
      case "not-a-file" -> fail(it + " is not a file", INSTALL);
      case "closed-directory" ->
          fail("%s is in %s, which the image's user cannot enter".formatted(it, detail), PERMIT);
      case "not-executable" -> fail(it + " is not executable by the image's user", PERMIT);
      case "unreadable-script" -> fail(it + " is not readable by the image's user", PERMIT);
      case "unreadable" ->
          Finding.warn("%s is not readable by the image's user, so a script would not start", it)
              .remedy(PERMIT);
      case "crlf" -> fail(it + " has a CRLF line ending in its #! line", RESAVE);
      case "bom" -> fail(it + " starts with a byte order mark (BOM), not with #!", RESAVE);
      case "no-format" ->
          fail(
              it + " has no #! line, and is not a Linux program", "Start a script with #!/bin/sh.");
      case "loop" -> fail(it + " is in a loop of #! lines", "Name a real interpreter.");
      case "damaged" -> fail(it + " is truncated, or not a program", REBUILD);
      case "architecture" ->
          fail(
              "%s is for another architecture (%s)"
                  .formatted(it, ARCHITECTURES.getOrDefault(detail, "ELF machine " + detail)),
              REBUILD);
      case "no-loader" ->
          fail("%s needs the loader %s, which is missing".formatted(it, detail), REBUILD);
      case "not-loadable" ->
          HOST_LIBRARY.matcher(detail).find()
              ? Finding.pass("%s needs the host's NVIDIA driver to start", it)
              : fail(
                  "%s does not load: %s".formatted(it, detail),
                  detail.contains("file too short")
                      ? "The library is empty or truncated. Install it again."
                      : "Install the library, or add its directory to \"libraryPaths\".");
      default -> Finding.error("unknown fault \"%s\" of %s", fault, file);
    };
  }

  private static String remedyForName(String file, String neededBy) {
    if (!neededBy.isEmpty()) {
      return "Install it, or correct the script's #! line.";
    }
    return file.contains(" ") ? "Write a command as a list, with one item for each word." : INSTALL;
  }

  private static Finding fail(String cause, String remedy) {
    return Finding.fail("the image cannot start: %s", cause).remedy(remedy);
  }
}
