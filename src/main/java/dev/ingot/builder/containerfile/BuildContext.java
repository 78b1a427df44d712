package dev.ingot.builder.containerfile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.builder.plan.Entry;
import dev.ingot.builder.plan.EntryTar;
import dev.ingot.builder.plan.Step;
import dev.ingot.oci.Digest;
import dev.ingot.system.SafeFiles;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The files beside a Containerfile. Each is named for its content, so that a change shows in the
 * instruction that uses it: Podman's layer cache does not look inside a mount.
 */
public final class BuildContext {
  /** The names that a context has at its top. */
  static final Pattern NAME = Pattern.compile("inputs-[0-9a-f]{12}|files-[0-9a-f]{12}\\.tar");

  private final Map<String, SafeFiles.Content> files = new TreeMap<>();

  /** A stage that holds a step's inputs. SELinux forbids mounting the context itself. */
  record Inputs(String stage, String instructions) {
    Inputs again(int number) {
      return new Inputs(stage + "-" + number, instructions);
    }

    String text() {
      return "FROM scratch AS " + stage + "\n" + instructions;
    }
  }

  /** Returns the name of a tar of {@code entries}. */
  String addTar(List<Entry> entries) {
    EntryTar tar = new EntryTar(entries);
    String name = "files-" + tar.digest().shortHex() + ".tar";
    files.put(name, tar::writeTo);
    return name;
  }

  Inputs addInputs(Map<String, Step.Input> inputs) {
    Map<String, Step.Input> sorted = new TreeMap<>(inputs);
    String name = "inputs-" + digest(sorted).shortHex();
    StringBuilder stage = new StringBuilder("COPY " + name + "/ /");
    sorted.forEach(
        (file, input) -> {
          if (input instanceof Step.Bytes bytes) {
            files.put(name + "/" + file, out -> out.write(bytes.content()));
          } else if (input instanceof Step.Download download) {
            // Even in the JSON form, ADD reads quotes and variables.
            String url = download.url().toASCIIString().replace("'", "%27").replace("$", "%24");
            stage.append("\nADD ").append(url).append(" /").append(file);
          }
        });
    return new Inputs(name, stage.toString());
  }

  /** By relative path. */
  Map<String, SafeFiles.Content> files() {
    return Collections.unmodifiableMap(files);
  }

  public static Digest digest(Map<String, Step.Input> inputs) {
    StringBuilder listing = new StringBuilder();
    inputs.forEach(
        (file, input) -> {
          if (input instanceof Step.Bytes bytes) {
            listing.append(file).append(' ').append(Digest.of(bytes.content())).append('\n');
          } else if (input instanceof Step.Download download) {
            listing.append(file).append(' ').append(download.url()).append('\n');
          }
        });
    return Digest.of(listing.toString().getBytes(UTF_8));
  }
}
