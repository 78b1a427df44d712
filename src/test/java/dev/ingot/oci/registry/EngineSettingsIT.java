package dev.ingot.oci.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Annotations;
import dev.ingot.oci.Platform;
import dev.ingot.oci.Reference;
import dev.ingot.oci.RegistryReference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.Store;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import dev.ingot.rig.TestCa;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings for registries that users have already made for their engines. */
class EngineSettingsIT {

  @RegisterExtension final TestRun run = new TestRun();

  @ParameterizedTest
  @CsvSource({"ec, pkey", "ec, pkey -traditional", "rsa:2048, pkey -traditional"})
  void aClientCertificateInCertsDIsShown(String algorithm, String conversion) throws IOException {
    try (RegistryRig registry = RegistryRig.wantingCertificates()) {
      run.variables.put("REGISTRY_AUTH_FILE", registry.authFile().toString());
      String directory = ".config/containers/certs.d/" + registry.address();
      run.write(directory + "/ca.crt", Files.readString(registry.caFile()));
      String repository = registry.address() + "/app";
      assertThatThrownBy(() -> run.open(repository).tags(""))
          .hasMessageContainingAll("wants a client certificate", "certs.d");

      TestCa.Pair client = registry.ca().client(algorithm);
      run.write(directory + "/client.cert", Files.readString(client.certificate()));
      assertThatThrownBy(() -> run.open(repository).tags(""))
          .hasMessageContaining("client.key: no such file");

      run.write(
          directory + "/client.key",
          Shell.output(
              "sh", "-c", "openssl " + conversion + " -in \"$0\"", client.key().toString()));
      Store store = run.open(repository);
      store.tag(new TestImage(1).putIn(store).manifest(), "v1");
      assertThat(store.tags("")).containsExactly("v1");
    }
  }

  @Test
  void aBaseComesFromTheFirstMirrorThatHasIt() throws IOException {
    try (RegistryRig mirror = RegistryRig.plain()) {
      Store cache = run.open(mirror.address() + "/cache/team/base");
      StoredImage base = new TestImage(1).putIn(cache);
      cache.tag(base.manifest(), "1");
      Path settings =
          run.write(
              "registries.conf",
              "[[registry]]\nlocation = '127.0.0.1:1'\nmirror = [{location = '%1$s/empty'}, {location = '%1$s/cache'}]\n"
                  .formatted(mirror.address()));
      run.write("p.yaml", "{version: 1, name: p, base: {from: '127.0.0.1:1/team/base:1'}}");
      Ingot ingot = Ingot.in(run.home);
      ingot.run("build", "p.yaml", "--push", "oci:out").expect(3);

      String image =
          ingot
              .with("CONTAINERS_REGISTRIES_CONF", settings.toString())
              .run("build", "p.yaml", "--push", "oci:" + run.home + "/out")
              .reference();

      StoredImage built = run.stores().resolve(Reference.parse(image), Platform.current());
      run.variables.put("CONTAINERS_REGISTRIES_CONF", settings.toString());
      Store source =
          run.stores()
              .resolveThroughMirrors(
                  RegistryReference.parse("127.0.0.1:1/team/base:1"), Platform.current())
              .store();
      assertThat(source.origin()).as("what an engine pulls").hasToString("127.0.0.1:1/team/base");
      assertThat(built.manifest().layers()).containsAll(base.manifest().layers());
      assertThat(built.labels())
          .containsEntry(Annotations.BASE_DIGEST, base.manifest().digest().toString());
    }
  }
}
