package dev.ingot.rig;

import dev.ingot.check.suite.Suite;
import dev.ingot.report.CheckResult;
import dev.ingot.system.Invocation;
import dev.ingot.system.Sh;
import dev.ingot.verify.HardwareInputs;
import dev.ingot.verify.Selection;
import dev.ingot.verify.Targets;
import dev.ingot.verify.Verification;
import dev.ingot.verify.local.HostTarget;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Real probes on this machine's shell, inside this JVM, with stand-in tools first on PATH. */
public final class BareRun {
  private final Path directory;
  private final Map<String, String> variables = new HashMap<>();

  private List<String> notes = List.of();

  public BareRun(Path directory) {
    this.directory = directory;
    variables.put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
  }

  /** Adds or replaces a program, given as the body of a shell script. */
  public BareRun tool(String name, String script) {
    Fixtures.script(directory.resolve("bin").resolve(name), script);
    return this;
  }

  /** A program that prints this, whatever its arguments are. */
  public BareRun tool(String name, int exitCode, String stdout) {
    Path text = Fixtures.write(directory.resolve(name + ".out"), stdout);
    return tool(name, "cat " + Sh.quote(text.toString()) + "\nexit " + exitCode);
  }

  public BareRun with(String variable, String value) {
    variables.put(variable, value);
    return this;
  }

  /** What the last run printed as progress. */
  public List<String> notes() {
    return notes;
  }

  /** The result of one hardware check, such as {@code {type: opencl}}. */
  public CheckResult check(String yaml) {
    return checks("it: " + yaml).get("it");
  }

  /** The results, by id, of the YAML that a profile has under {@code checks}. */
  public Map<String, CheckResult> checks(String yaml) {
    return checks(yaml, new Selection(List.of(), false), HardwareInputs.NONE);
  }

  public Map<String, CheckResult> checks(String yaml, Selection selection, HardwareInputs inputs) {
    try (Invocation invocation = Shell.invocation(variables)) {
      notes = ((RecordingProgress) invocation.progress()).notes;
      Map<String, CheckResult> results = new LinkedHashMap<>();
      Suite suite = Judge.label("checks:\n" + yaml.indent(2)).suite();
      Verification.withoutImage(invocation, suite, selection, inputs, false)
          .run(new Targets(Map.of(HostTarget.NAME, new HostTarget())))
          .get(0)
          .checks()
          .forEach(result -> results.put(result.id(), result));
      return results;
    }
  }
}
