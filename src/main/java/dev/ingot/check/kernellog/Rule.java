package dev.ingot.check.kernellog;

import dev.ingot.check.Keys;
import dev.ingot.check.Status;
import dev.ingot.system.Text;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One kind of fault, and the patterns that identify it.
 *
 * @param summary in which $1 stands for the first group of the pattern that matched
 * @param prominent whether a summary names it before other findings of its status
 * @param patterns in lower case. One that starts with plain text is searched for much faster
 */
record Rule(
    Status status,
    Cause cause,
    boolean prominent,
    String summary,
    String remedy,
    List<Pattern> patterns) {
  /** Where a fault comes from, which decides the blame. */
  enum Cause {
    HARDWARE,
    /** The kernel, its modules or their firmware files, which a bootc image supplies. */
    SOFTWARE,
    /** Software if the log shows a software fault too, otherwise hardware. */
    EITHER
  }

  /** A line that matched the pattern with this index. */
  record Match(Rule rule, int pattern, String summary, String line) {}

  static final Rule LINES_LOST =
      new Rule(
          Status.WARN,
          Cause.HARDWARE,
          true,
          "lines were lost: the log wrapped or was cleared during the run",
          "Let the user read the journal, or enlarge the buffer with log_buf_len=16M.",
          List.of());

  static final RecordSchema<Rule> SCHEMA =
      Keys.of(
              Rule::new,
              Keys.required(
                  "status",
                  ScalarSchema.oneOf(List.of(Status.FAIL, Status.WARN), Text::enumName),
                  "The result if a line matches."),
              Keys.withDefault(
                  "cause",
                  ScalarSchema.oneOf(Cause.class),
                  Cause.HARDWARE,
                  "Defaults to hardware."),
              Keys.withDefault("prominent", ScalarSchema.FLAG, false, "List it first."),
              Keys.required("summary", ScalarSchema.TEXT, "What happened."),
              Keys.required("remedy", ScalarSchema.TEXT, "The next step."),
              Keys.required(
                  "match", ListSchema.of(ScalarSchema.parsed(Pattern::compile)), "The patterns."))
          .schema();
}
