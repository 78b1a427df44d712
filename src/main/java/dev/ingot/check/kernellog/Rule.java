package dev.ingot.check.kernellog;

import dev.ingot.check.Status;
import dev.ingot.system.Text;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.RecordSchema;
import dev.ingot.yaml.ScalarSchema;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One kind of fault, and the wordings by which it is known.
 *
 * @param summary in which $1 stands for the first group of the wording that matched
 * @param prominent whether a summary names it before other findings of its status
 * @param wordings in lower case. One that starts with plain text is searched for much faster
 */
record Rule(
    Status status,
    Cause cause,
    boolean prominent,
    String summary,
    String remedy,
    List<Pattern> wordings) {
  /** Where a fault comes from, which decides the blame. */
  enum Cause {
    HARDWARE,
    /** The kernel, its modules or their firmware files, which a bootc image brings. */
    SOFTWARE,
    /** Software if the log shows a fault of software too, and else hardware. */
    EITHER
  }

  static final Rule LINES_LOST =
      new Rule(
          Status.WARN,
          Cause.HARDWARE,
          true,
          "lines were lost: the log wrapped or was cleared during the run",
          "Let the user read the journal, or enlarge the buffer with log_buf_len=16M.",
          List.of());

  private static final Key<Status> STATUS =
      Key.required(
          "status",
          ScalarSchema.oneOf(List.of(Status.FAIL, Status.WARN), Text::enumName),
          "What it means.");
  private static final Key<Cause> CAUSE =
      Key.optional("cause", ScalarSchema.oneOf(Cause.class), "Hardware by default.");
  private static final Key<Boolean> PROMINENT =
      Key.optional("prominent", ScalarSchema.FLAG, "Name it first.");
  private static final Key<String> SUMMARY =
      Key.required("summary", ScalarSchema.TEXT, "What happened.");
  private static final Key<String> REMEDY =
      Key.required("remedy", ScalarSchema.TEXT, "The next step.");
  private static final Key<List<Pattern>> MATCH =
      Key.required("match", ListSchema.of(ScalarSchema.parsed(Pattern::compile)), "Its wordings.");

  static final RecordSchema<Rule> SCHEMA =
      RecordSchema.of(
          List.of(STATUS, CAUSE, PROMINENT, SUMMARY, REMEDY, MATCH),
          values ->
              new Rule(
                  values.require(STATUS),
                  values.get(CAUSE).orElse(Cause.HARDWARE),
                  values.get(PROMINENT).orElse(false),
                  values.require(SUMMARY),
                  values.require(REMEDY),
                  values.list(MATCH)));
}
