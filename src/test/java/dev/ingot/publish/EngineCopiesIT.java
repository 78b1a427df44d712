package dev.ingot.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Manifest;
import dev.ingot.oci.MediaTypes;
import dev.ingot.oci.Reference;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.Bases;
import dev.ingot.rig.CountingRelay;
import dev.ingot.rig.EngineRig;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Ingot;
import dev.ingot.rig.RegistryRig;
import dev.ingot.rig.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An image that is both in an engine and in a registry, where the two may disagree. */
class EngineCopiesIT {
  @RegisterExtension final TestRun run = new TestRun();
  @AutoClose private final RegistryRig registry = RegistryRig.plain();
  private final EngineRig podman = EngineRig.podman();
  private final String tag = registry.address() + "/candidates:latest";
  private Ingot ingot;
  private String built;

  @BeforeEach
  void build() throws IOException {
    run.write(
        "p.yaml",
        """
        version: 1
        name: copies
        base: {from: '%s'}
        files: {/id: {text: '%s'}}
        checks:
          fine: {type: command, run: "true"}
          broken: {type: command, run: "false", default: false}
        """
            .formatted(Bases.debian(), UUID.randomUUID()));
    ingot = Ingot.in(run.home).on(podman);
    built = ingot.run("build", "p.yaml", "--push", registry.address() + "/candidates").reference();
    image().store().tag(image().manifest(), "latest");
  }

  @Test
  void neitherAMovedTagNorANewNameNorALoginHidesAnAttachedFailure() {
    podman.cli("pull", "--tls-verify=false", tag);
    assertThat(ingot.run("verify", tag).expect(0).stderr()).doesNotContain("another image");
    ingot
        .with("INGOT_HOME", run.home.resolve("runner").toString())
        .run("verify", built, "--only=broken", "--attach")
        .expect(1);
    StoredImage newer = new TestImage(1).putIn(image().store());
    newer.store().tag(newer.manifest(), "latest");

    assertThat(ingot.run("publish", tag, "oci:out").expect(1).stderr()).contains("broken failed");
    assertThat(ingot.run("verify", tag).expect(0).stderr())
        .contains(image().configDigest().hex(), newer.configDigest().hex());
    podman.cli("tag", tag, "localhost/renamed");
    ingot.run("publish", "localhost/renamed", "oci:out").expect(1);

    try (RegistryRig locked = RegistryRig.secured()) {
      String name = locked.address() + "/candidates:1";
      podman.cli("tag", tag, name);
      assertThat(
              ingot.run("publish", name, "oci:out", "--ca=" + locked.caFile()).expect(3).stderr())
          .contains("401", "A failure may be attached");
    }
  }

  @Test
  void verifyRefusesOtherLayersWhetherOrNotTheEngineHasTheConfig() throws IOException {
    StoredImage real = image();
    List<Descriptor> layers = new ArrayList<>(real.manifest().layers());
    layers.set(
        0, real.store().putBlob(MediaTypes.GZIP_LAYER, TestImage.gzip(TestImage.layer(1, 9))));
    Manifest mixed = Manifest.image(real.manifest().config(), layers, Map.of());
    real.store().tag(mixed, "mixed");
    String name = real.store().reference().withDigest(mixed.digest()).toString();
    podman.debian(); // With the base's layer, the engine has no need to read the one sent.

    assertThat(ingot.run("verify", name).expect(3).stderr())
        .contains("not the one that its config");
    ingot.run("verify", built).expect(0);
    assertThat(ingot.run("verify", name).expect(3).stderr())
        .contains("not the one that its config");
    ingot.run("publish", name, "oci:out").expect(3);

    try (CountingRelay relay = new CountingRelay(registry.address())) {
      ingot
          .run(
              "publish",
              built.replace(registry.address(), relay.address()),
              relay.address() + "/release")
          .expect(0);
      assertThat(relay.take()).isLessThan(200_000);
    }
  }

  @Test
  void aPullThatThePolicyRejectsIsNotReplacedByALoad() throws IOException {
    Path policy = run.write("policy.json", "{\"default\": [{\"type\": \"reject\"}]}");
    Fixtures.script(
        run.home.resolve("bin/podman"),
        """
        for word; do
          shift
          set -- "$@" "$word"
          [ "$word" != pull ] || set -- "$@" --tls-verify=false '--signature-policy=%s'
        done
        exec '%s' "$@"
        """
            .formatted(policy, Shell.output("sh", "-c", "command -v podman").strip()));
    String path = podman.environment().getOrDefault("PATH", System.getenv("PATH"));

    assertThat(
            ingot
                .with("PATH", run.home.resolve("bin") + ":" + path)
                .run("verify", built)
                .expect(3)
                .stderr())
        .contains("rejected by policy");
  }

  private StoredImage image() {
    return run.stores().images(Reference.parse(built)).get(0);
  }
}
