package dev.ingot.check.boot;

import dev.ingot.check.Check;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import java.util.List;
import java.util.regex.Pattern;

/** The running kernel must have been given some arguments. */
public record KernelArgsCheck(List<String> arguments) implements Check {
  public static final CheckType TYPE =
      CheckType.of(
          "kernel-args",
          Stage.BOOT,
          Keys.of(
              KernelArgsCheck::new,
              Keys.required("args", BootNames.KERNEL_ARGUMENTS, "Defaults to kernel.args.")));

  private static final Pattern ARGUMENT = Pattern.compile("(?:[^\\s\"]++|\"[^\"]*+\")++");

  @Override
  public Probe probe() {
    return Probe.inImage("cat /proc/cmdline");
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.image();
    if (output.exitCode() != 0 || output.stdout().isBlank()) {
      return Finding.error("cannot read /proc/cmdline: %s", output.errorLine());
    }
    // What follows "--" is for init. A boot loader may move an argument's quotes.
    List<String> given =
        ARGUMENT
            .matcher(output.stdout())
            .results()
            .map(word -> unquoted(word.group()))
            .takeWhile(word -> !word.equals("--"))
            .toList();
    List<String> missing =
        arguments.stream().filter(wanted -> !given.contains(unquoted(wanted))).toList();
    return missing.isEmpty()
        ? Finding.pass("booted with %s", String.join(" ", arguments))
        : Finding.fail("booted without %s", String.join(" ", missing))
            .remedy(
                "Name it under \"kernel.args\". On a machine, check that nobody removed it from the boot loader's entry.");
  }

  private static String unquoted(String argument) {
    return argument.replace("\"", "");
  }
}
