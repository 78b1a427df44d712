package dev.ingot.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.rig.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  @TempDir Path home;

  @Test
  void dropsTheLeastRecentlyUsedBeyondItsLimit() throws IOException {
    try (Invocation invocation = Shell.invocation(Map.of("INGOT_HOME", home.toString()))) {
      DiskCache cache = new DiskCache(invocation, 2500);
      Path directory = invocation.environment().cacheDirectory().resolve("known");
      for (String name : List.of("used", "unused")) {
        cache.write(name, new byte[1000]);
        Files.setLastModifiedTime(
            directory.resolve(name), FileTime.fromMillis(1000L * name.length()));
      }

      assertThat(cache.read("used")).isPresent();
      cache.write("new", new byte[1000]);

      assertThat(directory.toFile().list()).containsExactlyInAnyOrder("used", "new");
    }
  }
}
