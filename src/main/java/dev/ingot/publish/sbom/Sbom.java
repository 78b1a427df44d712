package dev.ingot.publish.sbom;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.check.inventory.Inventory;
import dev.ingot.engine.Engine;
import dev.ingot.engine.EngineImage;
import dev.ingot.oci.Annotations;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.store.Artifact;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.publish.AttachedArtifact;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import dev.ingot.system.Invocation;
import dev.ingot.system.SafeFiles;
import dev.ingot.verify.ImageUnderTest;
import dev.ingot.verify.InventoryCollector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An image's SBOM in CycloneDX. The latest one for each image is saved for {@code publish}. */
public record Sbom(String json) {

  public static final String TYPE = "application/vnd.cyclonedx+json";
  private static final String FILE_NAME = "sbom.cdx.json";
  private static final int MAX_BYTES = 16 << 20;

  /** Lists the software in the image, by running it in a container on this machine. */
  public static Sbom of(ImageUnderTest underTest, Invocation invocation) {
    return of(underTest.name(), underTest.inEngine(), underTest.engine(), invocation);
  }

  public static Sbom of(String name, EngineImage image, Engine engine, Invocation invocation) {
    Inventory inventory =
        new InventoryCollector(invocation, engine).of(image, Inventory.probeWithModules());
    if (!inventory.knowsSystemPackages()) {
      invocation.progress().warn("the SBOM has no system packages: dpkg, rpm and apk list none");
    }
    Sbom sbom = new Sbom(new CycloneDx(inventory).render(name, image));
    sbom.write(savedFile(invocation.environment(), image.configDigest()), invocation.cleanup());
    return sbom;
  }

  /** One that Ingot made. Other tools list other things, under other names. */
  public static Optional<Sbom> attachedTo(StoredImage image) {
    return AttachedArtifact.to(image.manifest(), image.store()).stream()
        .filter(attached -> attached.is(TYPE))
        .flatMap(
            attached ->
                attached
                    .part(TYPE)
                    .filter(Sbom::isOwnFile)
                    .map(part -> read(image.store(), part))
                    .stream())
        .filter(
            sbom ->
                sbom.json().contains(image.configDigest().toString())
                    && sbom.json().contains("\"ingot\""))
        .findFirst();
  }

  private static boolean isOwnFile(Descriptor part) {
    return FILE_NAME.equals(part.annotations().get(Annotations.TITLE)) && part.size() <= MAX_BYTES;
  }

  private static Sbom read(Store store, Descriptor part) {
    try (InputStream blob = store.openBlob(part)) {
      return new Sbom(new String(blob.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw Failure.io("read the SBOM in " + store.reference(), e);
    }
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
        TYPE, Map.of(), List.of(new Artifact.Part(FILE_NAME, TYPE, json.getBytes(UTF_8))));
  }

  private static Path savedFile(Environment environment, Digest configDigest) {
    return environment.stateDirectory().resolve("sboms").resolve(configDigest.hex() + ".cdx.json");
  }
}
