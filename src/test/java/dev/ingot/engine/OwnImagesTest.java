package dev.ingot.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.system.Environment;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnImagesTest {

  @TempDir Path home;

  @ParameterizedTest
  @CsvSource({
    ",, dev.ingot.checks, sha256:1",
    ", localhost/ingot/app@sha256:2, dev.ingot.checks, sha256:1",
    ",, other,",
    ", acme/runner@sha256:2, dev.ingot.checks,",
    ", reg.example.com/runner@sha256:2, dev.ingot.checks,",
    "localhost/ingot/app:latest,, dev.ingot.checks,",
    "localhost/ingot/foundation:1,, other, localhost/ingot/foundation:1"
  })
  void onlyItsOwnTagsAndItsBuildsWithNoNameAreRemovable(
      String tag, String digest, String label, String removable) {
    OwnImages.Listed image =
        new OwnImages.Listed(
            "sha256:1",
            Stream.ofNullable(tag).toList(),
            Stream.ofNullable(digest).toList(),
            Set.of(label),
            Instant.EPOCH);

    assertThat(images().removable(image).map(OwnImages.Removable::name))
        .isEqualTo(Stream.ofNullable(removable).toList());
  }

  @Test
  void anOldFoundationThatWasJustUsedIsNotOld() {
    String name = OwnImages.FOUNDATION + "1";
    images().noteUse(name);

    assertThat(
            images()
                .removable(
                    new OwnImages.Listed(
                        "sha256:1", List.of(name), List.of(), Set.of(), Instant.EPOCH)))
        .singleElement()
        .matches(image -> image.lastUsed().isAfter(Instant.now().minusSeconds(3600)));
  }

  private OwnImages images() {
    return new OwnImages(new Environment(Map.of("INGOT_HOME", home.toString())));
  }
}
