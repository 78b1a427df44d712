package dev.ingot.verify.vm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.system.Command;
import dev.ingot.system.Environment;
import dev.ingot.system.Invocation;
import dev.ingot.system.Resources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.apache.commons.io.input.CloseShieldInputStream;

/** A disk for one boot: the image's files, and the unit that runs Ingot's agent. */
final class RootDisk {
  static final String FILE = "disk.raw";
  static final String AGENT_UNIT = "ingot-agent.service";

  private static final Duration TIMEOUT = Duration.ofHours(1);

  private RootDisk() {}

  static void requireTools(Environment environment) {
    // A user's PATH often lacks the directory.
    if (environment.which("mke2fs").isEmpty() && !Files.isExecutable(Path.of("/sbin/mke2fs"))) {
      throw Qemu.missing("mke2fs", "e2fsprogs");
    }
    if (!isRoot() && environment.which("fakeroot").isEmpty()) {
      throw Qemu.missing("fakeroot, to keep the owners of files", "fakeroot");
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
            .withTimeout(TIMEOUT);
    // A process closes its input, but this stream must be closed by the engine.
    engine.export(
        image,
        files ->
            invocation
                .processes()
                .run(make.withInput(() -> CloseShieldInputStream.wrap(files)))
                .orFail("make the VM's disk in " + directory));
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}
