package dev.ingot.builder.containerfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.profile.Profile;
import dev.ingot.profile.ProfileLoader;
import dev.ingot.profile.ShippedProfiles;
import dev.ingot.rig.Fixtures;
import dev.ingot.rig.Golden;
import dev.ingot.system.Cleanup;
import dev.ingot.system.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RendererTest {
  private static final String BASE = "base: {from: example.com/base:1, packageManager: apt}\n";

  private final Cleanup cleanup = new Cleanup(Assertions::fail);
  private final ProfileLoader loader = new ProfileLoader(Assertions::fail);

  @TempDir Path directory;

  @Test
  @Tag("golden")
  void theShippedProfilesContainerfilesAreCurrent() throws IOException {
    Path committed = Path.of("containerfiles");
    if (Golden.refreshing()) {
      SafeFiles.deleteTree(committed);
    }
    for (String name : new ShippedProfiles().proven().keySet()) {
      new Renderer(cleanup, directory.resolve(name))
          .render(loader.load(name, Map.of()), Optional.empty());
    }

    for (Path file : filesIn(directory)) {
      Golden.assertCurrent(committed.resolve(file), Files.readAllBytes(directory.resolve(file)));
    }
    assertThat(filesIn(committed)).isNotEmpty().isEqualTo(filesIn(directory));
  }

  @Test
  void theFirstRegistryReferenceIsTheDefaultBase() throws IOException {
    assertThat(render("base: {from: ['bootstrap:debian/bookworm', 'oci:x', 'debian:12', b/c]}"))
        .contains("\nARG BASE=docker.io/library/debian:12\n");
    assertThat(render("base: {from: 'bootstrap:debian/bookworm'}"))
        .contains("podman build --build-arg BASE=IMAGE .", "\nARG BASE\n");
  }

  @Test
  void aReaderSeesThePackagesAndCommandsInOrder() throws IOException {
    assertThat(render(BASE + "run: [one, \"two\\nthree\"]\npackages: [git=1:2.3, curl]"))
        .containsSubsequence("\"git=1:2.3\"", "\"curl\"", "\"one\"]", "#   two\n#   three\n");
  }

  @Test
  void aBuilderStageDoesNotDirectlyFollowItsBase() throws IOException {
    List<String> stages =
        render(BASE + "kind: bootc\nkernel: {dkms: [module-dkms]}")
            .lines()
            .filter(line -> line.startsWith("FROM "))
            .toList();

    assertThat(stages.get(stages.indexOf("FROM foundation AS builder-2") - 1))
        .startsWith("FROM scratch ");
  }

  @Test
  void theFinishChangesNothingInTheFoundation() throws IOException {
    String steps = BASE + "packages: [git]\n";
    String plain = render(steps);

    assertThat(render(steps + "env: {A: b}\nfiles: {/a: {text: b}}\nuser: me"))
        .startsWith(plain.substring(0, plain.indexOf("FROM foundation")));
  }

  @Test
  void aLibraryPathInEnvFollowsTheProfilesWithNoEmptyElement() throws IOException {
    assertThat(render(BASE + "libraryPaths: [/a]\nenv: {LD_LIBRARY_PATH: /b}"))
        .contains("ENV LD_LIBRARY_PATH=/a:/b\nLABEL");
    assertThat(render(BASE + "libraryPaths: [/a]\nenv: {LD_LIBRARY_PATH: ''}"))
        .contains("ENV LD_LIBRARY_PATH=/a\nLABEL");
  }

  @Test
  void aKeysAddressIsLeftToTheEngineAndAnythingButAPublicKeyIsRefused() throws IOException {
    String profile = BASE + "repositories: {v: {url: 'https://example.com', suite: ./, keys: %s}}";
    Files.writeString(directory.resolve("page.asc"), "<html>Please log in</html>");

    assertThat(render(profile.formatted("'https://example.com/k'")))
        .contains("\nADD https://example.com/k /key-1\n");
    assertThatThrownBy(() -> render(profile.formatted("page.asc")))
        .hasMessageContainingAll("p.yaml:4:", "page.asc is not a public OpenPGP key");
  }

  @Test
  void renderingAgainReplacesTheOldContextAndKeepsTheUsersFiles() throws IOException {
    render(BASE + "packages: [git]\nfiles: {/a: {text: old}}");
    Files.writeString(directory.resolve("out/notes.txt"), "mine");
    Files.writeString(directory.resolve("out/scripts/mine.sh"), "mine");
    String current = render(BASE);

    assertThat(directory.resolve("out").toFile().list())
        .filteredOn(name -> !current.contains("ADD " + name))
        .containsExactlyInAnyOrder("Containerfile", ".ingot-files", "notes.txt", "scripts");
    assertThat(directory.resolve("out/scripts").toFile().list()).containsExactly("mine.sh");
    assertThat(directory.resolve("out/rootfs")).doesNotExist();
  }

  @Test
  void everyInputHasAReadableNameAndEachScriptIsWrittenOnce() throws IOException {
    Files.writeString(directory.resolve("k.asc"), "-----BEGIN PGP PUBLIC KEY BLOCK-----");
    render(
        BASE
            + """
        repositories: {vendor: {url: 'https://example.com', suite: ./, keys: k.asc}}
        packages: [git]
        run: [one, "two\\nthree"]
        files: {/a: {text: b, early: true}, /etc/my file: {text: c, mode: "4750", owner: "7:8"}}
        """);

    assertThat(filesIn(directory.resolve("out")))
        .map(Path::toString)
        .containsExactlyInAnyOrder(
            ".ingot-files",
            "Containerfile",
            "keys/vendor/key-1",
            "rootfs-early.list",
            "rootfs-early/a",
            "rootfs.list",
            "rootfs/etc/my file",
            "rootfs/usr/libexec/ingot/preflight",
            "scripts/apt.sh",
            "scripts/install-files.sh",
            "scripts/run-2.sh");
    assertThat(directory.resolve("out/rootfs.list"))
        .content()
        .contains("\nfile 4750 7:8 '/etc/my file'\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "files: {/a: {text: b}}",
        "run: [x]\nfiles: {/etc/hosts: {text: b}}",
        "run: [x]\nfiles: {/a/.git/config: {text: b}}"
      })
  void filesStayInATarIfAScriptCouldNotInstallThem(String keys) throws IOException {
    assertThat(render(BASE + keys)).contains("\nADD files-").doesNotContain("install-files.sh");
  }

  @Test
  void renderingAgainRemovesTheLayoutOfTheFirstRelease() throws IOException {
    Path out = directory.resolve("out");
    Fixtures.write(
        out.resolve("Containerfile"),
        "# Rendered by Ingot\nCOPY inputs-0123456789ab/ /\nADD files-0123456789ab.tar /");
    List.of("inputs-0123456789ab/apt.sh", "files-0123456789ab.tar", "files-ffffffffffff.tar")
        .forEach(name -> Fixtures.write(out.resolve(name), ""));
    render(BASE + "packages: [git]");

    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder(
            ".ingot-files",
            "Containerfile",
            "files-ffffffffffff.tar",
            "rootfs",
            "rootfs.list",
            "scripts");
  }

  @Test
  void aPathCanChangeBetweenAFileAndADirectory() throws IOException {
    for (String path : List.of("/a", "/a/b\\nc", "/a")) {
      render(BASE + "run: [x]\nfiles: {\"%s\": {text: b}}".formatted(path));
    }
    assertThat(directory.resolve("out/rootfs/a")).hasContent("b");
  }

  @Test
  void aScriptOfTheUsersIsNeverReplaced() throws IOException {
    String before = render(BASE);
    Fixtures.write(directory.resolve("out/scripts/apt.sh"), "mine");

    assertThatThrownBy(() -> render(BASE + "packages: [git]"))
        .hasMessageContaining("apt.sh: Ingot did not write it");
    assertThat(directory.resolve("out/scripts/apt.sh")).hasContent("mine");
    assertThat(directory.resolve("out/Containerfile")).hasContent(before);
  }

  @Test
  void anEditedListCannotRemoveFilesOutsideTheDirectory() throws IOException {
    Path outside = Files.writeString(directory.resolve("outside"), "mine");
    Fixtures.write(directory.resolve("out/.ingot-files"), "../outside\nlink/outside\n" + outside);
    Files.createSymbolicLink(directory.resolve("out/link"), directory);
    render(BASE);

    assertThat(outside).hasContent("mine");
  }

  @Test
  void aContainerfileOfTheUsersIsNeverReplaced() throws IOException {
    Path own = Files.createDirectory(directory.resolve("out")).resolve("Containerfile");
    Files.writeString(own, "FROM mine");

    assertThatThrownBy(() -> render(BASE + "packages: [git]"))
        .hasMessageContaining("Ingot did not write it");
    assertThat(own).hasContent("FROM mine");
    assertThat(filesIn(directory.resolve("out"))).hasSize(1);
  }

  @Test
  void aProfileWithNoBaseCannotBeRendered() {
    assertThatThrownBy(() -> render("")).hasMessageContaining("has no base to build on");
    Fixtures.write(directory.resolve("Containerfile"), "FROM example.com/own");
    assertThatThrownBy(() -> render("containerfile: Containerfile\npackages: [jq]"))
        .hasMessageContaining("so they need a base");
  }

  private String render(String keys) throws IOException {
    Path file = Files.writeString(directory.resolve("p.yaml"), "version: 1\nname: p\n" + keys);
    Profile profile = loader.load(file.toString(), Map.of());
    new Renderer(cleanup, directory.resolve("out")).render(profile, Optional.empty());
    return Files.readString(directory.resolve("out/Containerfile"));
  }

  private static List<Path> filesIn(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.filter(Files::isRegularFile).map(root::relativize).sorted().toList();
    }
  }
}
