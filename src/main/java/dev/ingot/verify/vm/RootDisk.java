package dev.ingot.verify.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import java.io.FilterInputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;

/** A disk for one boot: the image's files, and the one unit through which Ingot asks. */
final class RootDisk {
  static final String FILE = "disk.raw";
  static final String AGENT_UNIT = "ingot-agent.service";

  private static final Duration LIMIT = Duration.ofHours(1);

  private RootDisk() {}

  static void requireTools(Environment environment) {
    // A user's PATH often lacks the directory.
    if (environment.which("mke2fs").isEmpty() && !Files.isExecutable(Path.of("/sbin/mke2fs"))) {
      throw Qemu.lack("mke2fs", "e2fsprogs");
    }
    if (!isRoot() && environment.which("fakeroot").isEmpty()) {
      throw Qemu.lack("fakeroot, to keep the owners of files", "fakeroot");
    }
  }

  static void make(Invocation invocation, Engine engine, EngineImage image, Path directory) {
    byte[] agent = Resources.text(RootDisk.class, "agent.sh").getBytes(UTF_8);
    String unit =
        Resources.text(RootDisk.class, AGENT_UNIT)
            + "StandardInputData="
            + Base64.getEncoder().encodeToString(agent)
            + "\n";
    Command make =
        Command.of(isRoot() ? List.of() : List.of("fakeroot", "--"))
            .with("/bin/sh", "-c", Resources.text(RootDisk.class, "disk.sh"), "disk")
            .with(directory.toString(), FILE, AGENT_UNIT, unit)
            .withTimeout(LIMIT);
    engine.export(
        image,
        files ->
            invocation
                .processes()
                .run(make.withInput(() -> leftOpen(files)))
                .orFail("make the VM's disk in " + directory));
  }

  /** A process closes its input when it has had it all, but this one is the engine's to close. */
  private static InputStream leftOpen(InputStream stream) {
    return new FilterInputStream(stream) {
      @Override
      public void close() {}
    };
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}
