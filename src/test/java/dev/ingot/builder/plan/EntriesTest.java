package dev.ingot.builder.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ingot.oci.Digest;
import dev.ingot.profile.ImageFile;
import dev.ingot.profile.ImageFile.Owner;
import dev.ingot.yaml.SourceLocation;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntriesTest {
  @TempDir Path directory;

  @Test
  void aDirectoryInAJarGivesTheSameTarAsOnDiskWhateverTheTimes() throws IOException {
    try (FileSystem jar =
        FileSystems.newFileSystem(directory.resolve("a.jar"), Map.of("create", "true"))) {
      Path onDisk = tree(directory);
      Files.setLastModifiedTime(onDisk.resolve("sub/file"), FileTime.fromMillis(5000));

      assertThat(digest(tree(jar.getPath("/")))).isEqualTo(digest(onDisk));
      Files.writeString(onDisk.resolve("sub/file"), "other");
      assertThat(digest(tree(jar.getPath("/")))).isNotEqualTo(digest(onDisk));
    }
  }

  @Test
  void directoriesGetEntriesOnlyToBelongToAnotherOwner() throws IOException {
    assertThat(Entries.of(List.of(copy(tree(directory), Owner.ROOT))))
        .extracting(Entry::path)
        .containsExactly("/app/sub/file");
    assertThat(Entries.of(List.of(copy(tree(directory), new Owner(7, 8)))))
        .extracting(Entry::path)
        .containsExactly("/app", "/app/sub", "/app/sub/file");
  }

  @Test
  void aFileThatIsListedItselfOverridesACopiedDirectory() throws IOException {
    assertThat(Entries.of(List.of(text("/app/sub"), copy(tree(directory), Owner.ROOT))))
        .containsExactly(new Entry("/app/sub", new Entry.Text(""), 0644, Owner.ROOT));
  }

  @Test
  void refusesWhatALayerCannotContain() {
    assertThatThrownBy(() -> Entries.of(List.of(text("/a"), text("/a/b"))))
        .hasMessage("p.yaml: cannot add /a/b: /a is not a directory");
    assertThatThrownBy(() -> Entries.of(List.of(text("/etc/.wh.passwd"))))
        .hasMessageContaining(".wh. marks a deleted file");
  }

  private static Path tree(Path parent) throws IOException {
    Files.writeString(Files.createDirectories(parent.resolve("tree/sub")).resolve("file"), "text");
    return parent.resolve("tree");
  }

  private static Digest digest(Path source) {
    return new EntryTar(Entries.of(List.of(copy(source, Owner.ROOT)))).digest();
  }

  private static ImageFile copy(Path source, Owner owner) {
    return file("/app", new ImageFile.Copy(source), owner);
  }

  private static ImageFile text(String path) {
    return file(path, new ImageFile.Text(""), Owner.ROOT);
  }

  private static ImageFile file(String path, ImageFile.Content content, Owner owner) {
    return new ImageFile(
        path, content, Optional.empty(), owner, false, SourceLocation.of("p.yaml"));
  }
}
