package dev.ingot.publish.sbom;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.check.inventory.Inventory;
import dev.ingot.engine.EngineImage;
import dev.ingot.oci.Digest;
import dev.ingot.oci.store.Artifact;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.InventoryCollector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An image's SBOM in CycloneDX. The latest one for each image is saved for {@code publish}. */
public record Sbom(String json) {

  public static final String TYPE = "application/vnd.cyclonedx+json";

  /** Lists the software in the image, by running it in a container on this machine. */
  public static Sbom of(ImageUnderTest underTest, Invocation invocation) {
    EngineImage image = underTest.inEngine();
    Inventory inventory =
        new InventoryCollector(invocation, underTest.engine())
            .of(image, Inventory.probeWithModules());
    if (!inventory.knowsSystemPackages()) {
      invocation.progress().warn("the SBOM has no system packages: dpkg, rpm and apk list none");
    }
    Sbom sbom = new Sbom(new CycloneDx(inventory).render(underTest.name(), image));
    sbom.write(savedFile(invocation.environment(), image.configDigest()), invocation.cleanup());
    return sbom;
  }

  public static Optional<Sbom> saved(Environment environment, Digest configDigest) {
    Path file = savedFile(environment, configDigest);
    try {
      return Files.exists(file) ? Optional.of(new Sbom(Files.readString(file))) : Optional.empty();
    } catch (IOException e) {
      throw Failure.io("read " + file, e);
    }
  }

  public void write(Path file, Cleanup cleanup) {
    SafeFiles.write(cleanup, file, out -> out.write(json.getBytes(UTF_8)));
  }

  public Artifact artifact() {
    return new Artifact(
        TYPE, Map.of(), List.of(new Artifact.Part("sbom.cdx.json", TYPE, json.getBytes(UTF_8))));
  }

  private static Path savedFile(Environment environment, Digest configDigest) {
    return environment.stateDirectory().resolve("sboms").resolve(configDigest.hex() + ".cdx.json");
  }
}
