package dev.ingot.oci.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.ingot.oci.Descriptor;
import dev.ingot.oci.Digest;
import dev.ingot.oci.Platform;
import dev.ingot.oci.TestImage;
import dev.ingot.oci.TestRun;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.StoredImage;
import dev.ingot.rig.TestLayer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SplitTest {

  private static final long PACKAGED = 1_600_000_000;
  private static final long TODAY = 1_800_000_000;
  private static final long FIXED = 946_684_800;
  private static final List<String> PACKAGES =
      IntStream.range(0, 150).mapToObj(i -> "package" + i).toList();

  @RegisterExtension final TestRun run = new TestRun();
  private final byte[] base =
      new TestLayer()
          .directory("usr", 0755, 0)
          .link("bin", "usr/bin")
          .file("usr/old.py", "")
          .bytes();

  @Test
  void onAnotherDayInAnotherOrderOnlyTheLastLayerDiffers() {
    List<Digest> today = split(installing(PACKAGES, TODAY)).diffIds();
    List<Digest> later = split(installing(Lists.reverse(PACKAGES), TODAY + 86_400)).diffIds();

    assertThat(today).hasSizeGreaterThan(40);
    assertThat(Sets.difference(Set.copyOf(later), Set.copyOf(today)))
        .containsExactly(later.get(later.size() - 1));
  }

  @Test
  void oneMorePackageChangesOneLayerAndTheDatabases() {
    List<Digest> before = split(installing(PACKAGES, TODAY)).diffIds();
    List<String> more = Stream.concat(PACKAGES.stream(), Stream.of("jq")).toList();

    assertThat(split(installing(more, TODAY)).diffIds())
        .filteredOn(layer -> !before.contains(layer))
        .hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 40, 68, 85})
  void theImageHasRoomForItsFinishOnAnyBase(int baseLayers) {
    List<byte[]> tars = new ArrayList<>();
    IntStream.range(0, baseLayers).forEach(i -> tars.add(TestImage.layer(i, 1)));
    tars.add(installing(PACKAGES, TODAY).bytes());

    assertThat(split(tars, new Split(baseLayers, rows -> {})).diffIds())
        .hasSizeBetween(baseLayers + 2, 90);
  }

  @Test
  void noLayerIsOverTheLimitUnlessOneFileIs() throws IOException {
    TestLayer step = new TestLayer().file("opt/model/weights", new byte[300_000]);
    IntStream.range(0, 9).forEach(i -> step.file("opt/model/part" + i, new byte[30_000]));

    StoredImage image = split(List.of(base, step.bytes()), new Split(1, rows -> {}, 100_000));

    assertThat(image.diffIds()).hasSizeGreaterThan(4);
    for (Descriptor layer : image.manifest().layers()) {
      try (InputStream tar = Compression.unpack(image.store().openBlob(layer))) {
        assertThat(
                tar.readAllBytes().length <= 100_000
                    || entries(image, layer).keySet().equals(Set.of("opt/model/weights")))
            .isTrue();
      }
    }
  }

  @Test
  void whatALaterStepDeletedIsInNoLayerAndOnlyTheBasesFilesGetWhiteouts() {
    byte[] first = new TestLayer().file("root/token", "secret").file("usr/kept", "").bytes();
    byte[] second = new TestLayer().file("root/.wh.token", "").file("usr/.wh.old.py", "").bytes();

    assertThat(times(split(List.of(base, first, second), new Split(1, rows -> {}))))
        .containsOnlyKeys("usr/kept", "usr/.wh.old.py");
  }

  @Test
  void aTimeIsKeptOnlyIfAPackageFixedItOrPythonNeedsIt() {
    TestLayer step =
        new TestLayer()
            .at(PACKAGED)
            .file("usr/bin/from-deb", "")
            .file("usr/bin/from-rpm", "")
            .file("opt/unpacked", "")
            .at(TODAY)
            .file("var/lib/dpkg/info/a.list", "/bin/from-deb\n/bin/edited\n")
            .file("usr/bin/edited", "")
            .file("var/lib/rpm/rpmdb.sqlite", "")
            .file("usr/old.py", "touched")
            .file("app/by_time.py", "")
            .file("app/__pycache__/by_time.cpython-311.opt-1.pyc", new byte[16])
            .file("src/linked.py", "")
            .link("app/linked.py", "../src/linked.py")
            .file("app/__pycache__/linked.cpython-311.pyc", new byte[16])
            .file("app/by_hash.py", "")
            .file("app/__pycache__/by_hash.cpython-311.pyc", new byte[] {1, 2, 3, 4, 3, 0, 0, 0});
    RpmFiles rpm =
        rows ->
            List.of(
                    "warning: anything",
                    "b.noarch\t0\t" + PACKAGED + "\t/bin/from-rpm",
                    "b.noarch\t64\t" + TODAY + "\t/var/lib/rpm/rpmdb.sqlite")
                .forEach(rows);

    assertThat(times(split(List.of(base, step.bytes()), new Split(1, rpm))))
        .containsAllEntriesOf(
            Map.of(
                "usr/bin/from-deb", PACKAGED,
                "usr/bin/from-rpm", PACKAGED,
                "usr/bin/edited", FIXED,
                "opt/unpacked", FIXED,
                "usr/old.py", TODAY,
                "src/linked.py", TODAY,
                "var/lib/rpm/rpmdb.sqlite", FIXED,
                "app/by_time.py", TODAY,
                "app/by_hash.py", FIXED));
  }

  @Test
  void theInitramfsHasALayerOfItsOwn() {
    TestLayer step =
        new TestLayer()
            .file("usr/lib/modules/6.1/initramfs.img", "")
            .file("usr/lib/modules/6.1/modules.dep", "");

    StoredImage image = split(step);

    assertThat(entries(image, image.manifest().layers().get(2)))
        .containsOnlyKeys("usr/lib/modules/6.1/initramfs.img");
  }

  @Test
  void whatCannotBeSplitSaysHowToGoOn() {
    assertThatThrownBy(() -> split(new TestLayer().hardLink("usr/new.py", "usr/old.py")))
        .hasMessageContainingAll("/usr/new.py", "--layers steps");
  }

  /** Every fifth package is large. */
  private static TestLayer installing(List<String> packages, long now) {
    TestLayer layer =
        new TestLayer().at(now).directory("usr", 0755, 0).directory("usr/bin", 0755, 0);
    for (String name : packages) {
      byte[] program = Arrays.copyOf(name.getBytes(UTF_8), name.matches(".*[05]") ? 1 << 20 : 100);
      layer.at(PACKAGED).file("usr/bin/" + name, program);
      layer
          .at(now)
          .file("var/lib/dpkg/info/" + name + ":amd64.list", "/.\n/bin\n/bin/" + name + "\n");
    }
    return layer.file("var/lib/dpkg/status", packages + " " + now);
  }

  private StoredImage split(TestLayer step) {
    return split(List.of(base, step.bytes()), new Split(1, rows -> {}));
  }

  private StoredImage split(List<byte[]> tars, Split split) {
    return Splitting.split(
        run, new TestImage(Platform.current(), tars).putIn(run.layout("whole")), split);
  }

  /** Of all that is above the base. */
  private static Map<String, Long> times(StoredImage image) {
    Map<String, Long> times = new HashMap<>();
    image.manifest().layers().stream()
        .skip(1)
        .forEach(layer -> times.putAll(entries(image, layer)));
    return times;
  }

  private static Map<String, Long> entries(StoredImage image, Descriptor layer) {
    Map<String, Long> times = new HashMap<>();
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(Compression.unpack(image.store().openBlob(layer)))) {
      tar.forEach(
          entry -> times.put(entry.getName(), entry.getLastModifiedTime().toMillis() / 1000));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return times;
  }
}
