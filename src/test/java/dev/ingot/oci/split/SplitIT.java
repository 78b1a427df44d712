package dev.ingot.oci.split;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.engine.Engines;
import dev.ingot.engine.ImageTransfer;
import dev.ingot.oci.Platform;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.OnBothEngines;
import dev.ingot.rig.Shell;
import dev.ingot.system.Command;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Engines unpack random layers, and the same layers after splitting, to the same files. */
class SplitIT {

  private static final int BASE_LAYERS = 2;

  @RegisterExtension final TestRun run = new TestRun();

  /** More with {@code INGOT_TEST_SEEDS=200}. Each has 60 trees. */
  @OnBothEngines
  void splittingKeepsTheFileSystem(EngineRig rig) throws IOException {
    long seeds = Long.parseLong(System.getenv().getOrDefault("INGOT_TEST_SEEDS", "3"));
    for (long seed = 0; seed < seeds; seed++) {
      Shell.output(
          "python3",
          "-c",
          Resources.text(SplitIT.class, "random-layers.py"),
          String.valueOf(seed),
          run.home.toString());
      List<byte[]> tars = new ArrayList<>();
      for (int layer = 0; layer < 5; layer++) {
        tars.add(Files.readAllBytes(run.home.resolve(layer + ".tar")));
      }
      StoredImage whole = new TestImage(Platform.current(), tars).putIn(run.layout("whole"));

      StoredImage split =
          Splitting.split(
              run, whole, new Split(BASE_LAYERS, rows -> {}, seed % 2 == 0 ? 1 << 30 : 400_000));

      assertThat(split.diffIds())
          .hasSizeGreaterThan(20)
          .startsWith(whole.diffIds().get(0), whole.diffIds().get(1));
      List<String> expected = filesOf(whole, rig);
      assertThat(expected)
          .hasSizeGreaterThan(500)
          .anyMatch(line -> line.contains("security.capability"));
      assertThat(filesOf(split, rig)).as("seed %d", seed).containsExactlyElementsOf(expected);
    }
  }

  private static List<String> filesOf(StoredImage image, EngineRig rig) {
    try (Invocation invocation = rig.invocation()) {
      Engine engine = new Engines(invocation, rig.choice()).require("this test");
      EngineImage loaded = new ImageTransfer(invocation, engine).ensure(image);
      Command describe = Command.of("python3", "-c", Resources.text(SplitIT.class, "describe.py"));
      String files =
          engine.export(
              loaded,
              tar ->
                  Shell.run(describe.withInput(() -> CloseShieldInputStream.wrap(tar)))
                      .orFail("describe the files"));
      engine.removeTag(ImageTransfer.importedName(image));
      return files.lines().toList();
    }
  }
}
