package dev.ingot.check.general;

import dev.ingot.check.Check;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.yaml.ScalarSchema;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file or directory must exist for the image's user, with the content and mode asked for. */
public record FileCheck(String path, Optional<String> contains, Optional<Integer> mode)
    implements Check {
  public static final CheckType TYPE =
      CheckType.of(
          "file",
          Stage.IMAGE,
          Keys.of(
              FileCheck::new,
              Keys.required(
                  "path", ScalarSchema.ABSOLUTE_PATH, "The file or directory. Links are followed."),
              Keys.optional("contains", ScalarSchema.TEXT, "Literal text that it must contain."),
              Keys.optional("mode", ScalarSchema.FILE_MODE, "Its permissions, such as 0755.")));

  private static final Pattern FOUND = Pattern.compile("(file|other) ([0-7]{1,4})\n");

  @Override
  public Probe probe() {
    List<String> arguments = List.of(path, contains.isPresent() ? "content" : "");
    return Probe.inImage(Probe.script(FileCheck.class, "file.sh", arguments))
        .with(Probe.Option.PRIVATE_OUTPUT);
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.image();
    if (output.stdout().equals("missing\n")) {
      return Finding.fail("%s does not exist", path)
          .remedy("Add it under \"files\", or install the package that has it.");
    }
    Matcher found = FOUND.matcher(output.stdout());
    if (output.exitCode() != 0 || !found.lookingAt()) {
      return Finding.error("cannot read %s: %s", path, output.errorLine());
    }
    return judge(found, output.stdout().substring(found.end())).quoting(found.group());
  }

  private Finding judge(Matcher found, String content) {
    int actual = Integer.parseInt(found.group(2), 8);
    if (mode.isPresent() && mode.get() != actual) {
      return Finding.fail("%s has mode %04o, not %04o", path, actual, mode.get())
          .remedy("Set its \"mode\" under \"files\".");
    }
    if (contains.isEmpty()) {
      return Finding.pass("%s exists with mode %04o", path, actual);
    }
    return found.group(1).equals("file") && content.contains(contains.get())
        ? Finding.pass("%s contains \"%s\"", path, contains.get())
        : Finding.fail("%s does not contain \"%s\"", path, contains.get())
            .remedy("Fix the file, or the step that writes it.");
  }
}
