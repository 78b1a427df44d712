package dev.ingot.check.general;

import dev.ingot.check.Blame;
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
import org.apache.commons.text.translate.OctalUnescaper;

/** A path must be on a separate mount, such as a cache that outlives the container. */
public record MountCheck(String path, boolean writable) implements Check {
  public static final CheckType TYPE =
      CheckType.of(
          "mount",
          Stage.HARDWARE,
          Keys.of(
              MountCheck::new,
              Keys.required(
                  "path",
                  ScalarSchema.ABSOLUTE_PATH,
                  "A directory that must be on a mount other than /."),
              Keys.withDefault(
                  "writable", ScalarSchema.FLAG, true, "If false, it may be read-only.")));

  /**
   * The source directory and the mount point are fields 4 and 5, and the file system's type follows
   * a dash.
   */
  private static final Pattern MOUNT = Pattern.compile("(?:\\S+ ){3}(\\S+) (\\S+) .*? - (\\S+) .*");

  /** Where Docker and Podman, or containerd, keep the unnamed volume for an image's VOLUME. */
  private static final Pattern UNNAMED_VOLUME =
      Pattern.compile("/[0-9a-f]{64}/(_data|volumes/[0-9a-f]{64})$");

  private record Mount(String source, String point, String type) {}

  @Override
  public Probe probe() {
    return Probe.inImage(
        Probe.script(MountCheck.class, "mount.sh", List.of(path, writable ? "write" : "")));
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.image();
    return judge(output).blaming(Blame.HOST).quoting(output.stderr() + "\n");
  }

  private Finding judge(Output output) {
    String mountIt = "Mount it in the job, and here with --mount SRC:" + path;
    if (output.lines().contains("missing")) {
      return Finding.fail("%s does not exist, or cannot be entered", path).remedy(mountIt);
    }
    Optional<Mount> mount = output.first("directory").flatMap(real -> mountOf(real, output));
    if (output.exitCode() != 0 || mount.isEmpty()) {
      return Finding.error("cannot read the mounts: %s", output.errorLine());
    }
    if (mount.get().point().equals("/")) {
      return Finding.fail("%s is a plain directory, not a mount", path).remedy(mountIt);
    }
    if (UNNAMED_VOLUME.matcher(mount.get().source()).find()) {
      return Finding.fail("%s is on an unnamed volume, which is removed with the container", path)
          .remedy(mountIt);
    }
    if (writable && !output.lines().contains("written")) {
      return Finding.fail("%s is mounted, but cannot be written: %s", path, output.errorLine())
          .remedy("Mount it read-write, and let the image's user write there.");
    }
    return Finding.pass(
        "%s is on a%s %s mount", path, writable ? " writable" : "", mount.get().type());
  }

  /** The deepest mount that contains the directory. If several are stacked, the topmost. */
  private static Optional<Mount> mountOf(String directory, Output output) {
    return output.lines().stream()
        .map(MOUNT::matcher)
        .filter(Matcher::matches)
        .map(
            line ->
                new Mount(
                    line.group(1), new OctalUnescaper().translate(line.group(2)), line.group(3)))
        .filter(
            mount -> mount.point().equals("/") || (directory + "/").startsWith(mount.point() + "/"))
        .reduce((one, later) -> later.point().length() >= one.point().length() ? later : one);
  }
}
