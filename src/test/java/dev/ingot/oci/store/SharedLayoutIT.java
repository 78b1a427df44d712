package dev.ingot.oci.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.http.ConnectionOptions;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.rig.RecordingProgress;
import dev.ingot.system.ChildProcess;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import dev.ingot.system.Workers;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SharedLayoutIT {
  private static final int TAGS_EACH = 40;

  @RegisterExtension final TestRun run = new TestRun();

  @Test
  void processesAndThreadsThatStartOneLayoutAtOnceLoseNoTag() {
    Store layout = run.layout("shared");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Command writer =
        Command.of(java, "-cp", System.getProperty("java.class.path"), Writer.class.getName())
            .with(layout.reference().toString());
    List<String> names = List.of("a", "b", "c");

    List<ChildProcess> writers =
        names.stream().map(it -> run.invocation().processes().start(writer.with(it))).toList();

    writers.forEach(child -> assertThat(child.waitFor()).as(child::stderr).isZero());
    assertThat(names.stream().flatMap(SharedLayoutIT::tagsOf))
        .allMatch(tag -> layout.findManifest(tag).isPresent());
    run.skopeo("copy", layout.reference() + ":b-7", "dir:" + run.home.resolve("copy"));
  }

  private static Stream<String> tagsOf(String writer) {
    return IntStream.range(0, TAGS_EACH).mapToObj(i -> writer + "-" + i);
  }

  /** Another run of Ingot. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] arguments) {
      try (Invocation invocation =
              Invocation.start(new Environment(System.getenv()), new RecordingProgress());
          Workers threads = new Workers(4)) {
        threads.forEach(
            tagsOf(arguments[1]).toList(),
            tag -> {
              Store store =
                  new Stores(invocation, ConnectionOptions.DEFAULT)
                      .open(Reference.parse(arguments[0]));
              store.tag(TestImage.of("linux/amd64").putIn(store).manifest(), tag);
            });
      }
    }
  }
}
