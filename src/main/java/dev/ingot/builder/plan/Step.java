package dev.ingot.builder.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Resources;
import dev.ingot.yaml.SourceLocation;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One layer of the foundation.
 *
 * @param name one line, for progress and errors
 * @param location where the profile asks for it
 */
public record Step(String name, SourceLocation location, Action action) {
  /** Where a step finds its inputs. Under /dev, even the mount point stays out of the layer. */
  public static final String INPUTS = "/dev/ingot";

  /** What a step does. */
  public sealed interface Action {}

  public record AddFiles(List<Entry> entries) implements Action {}

  /**
   * Runs a program as root.
   *
   * @param inputs the files in {@link #INPUTS}, by name
   * @param remark for whoever reads the Containerfile, where the command does not say enough
   */
  public record Run(List<String> command, Map<String, Input> inputs, String remark)
      implements Action {
    /** Runs one of Ingot's own scripts, which may call the helpers. */
    static Run script(String name, List<String> arguments, String... helpers) {
      List<String> command = new ArrayList<>(List.of("/bin/sh", INPUTS + "/" + name));
      command.addAll(arguments);
      Map<String, Input> inputs = new HashMap<>();
      Stream.concat(Stream.of(name), Stream.of(helpers))
          .forEach(file -> inputs.put(file, Bytes.of(Resources.text(Step.class, file))));
      return new Run(command, inputs, "");
    }

    Run withInputs(Map<String, Input> more) {
      Map<String, Input> all = new HashMap<>(inputs);
      all.putAll(more);
      return new Run(command, all, remark);
    }
  }

  /** Runs a program in a stage that is thrown away. The image gets what it leaves in MADE. */
  public record BuilderStage(Run run) implements Action {
    public static final String MADE = "/made";
  }

  /** Puts a directory first on PATH, for later steps and for the image. */
  public record PutOnPath(String directory) implements Action {}

  /** A file that a step reads and the image does not keep. */
  public sealed interface Input {}

  @SuppressWarnings("ArrayRecordComponent")
  public // Never compared, and never changed.
  record Bytes(byte[] content) implements Input {
    static Bytes of(String text) {
      return new Bytes(text.getBytes(UTF_8));
    }
  }

  /** Left for the engine to fetch. */
  public record Download(URI url) implements Input {}
}
