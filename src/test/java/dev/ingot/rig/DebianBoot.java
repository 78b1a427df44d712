package dev.ingot.rig;

import dev.ingot.system.Json;
import dev.ingot.system.Resources;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/**
 * The shipped profile debian-boot, built once for all tests, with only the modules that they use.
 */
public final class DebianBoot {
  private static final String PROFILE = Resources.text(DebianBoot.class, "debian-boot.yaml");

  private DebianBoot() {}

  /**
   * Builds it with more keys. Keys of the finish cost a second or two, as the foundation is shared.
   */
  public static String build(Path directory, String name, String keys) {
    Fixtures.write(directory.resolve("slim.yaml"), PROFILE.replace("BASE", Bases.debian()));
    Fixtures.write(
        directory.resolve(name + ".yaml"),
        "version: 1\nname: %s\nextends: slim.yaml\n%s".formatted(name, keys));
    return ingot(directory).run("build", name + ".yaml").reference();
  }

  public static String build(Path directory) {
    return build(directory, "debian-boot", "");
  }

  /**
   * The image after a script, behind Ingot's back. The script has the kernel's directory as $home.
   */
  public static String changed(Path directory, String image, String script) {
    String name = "localhost/rig/changed:" + UUID.randomUUID();
    Path context = directory.resolve("change");
    String whole = "home=$(echo /usr/lib/modules/*); kernel=${home##*/}\n" + script;
    Fixtures.write(
        context.resolve("Containerfile"),
        "FROM %s\nRUN %s\n".formatted(image, Json.MAPPER.valueToTree(List.of("sh", "-ec", whole))));
    EngineRig.podman().cli("build", "--network=host", "--tag=" + name, context.toString());
    return name;
  }

  public static Ingot ingot(Path directory) {
    return Ingot.in(directory).on(EngineRig.podman());
  }
}
