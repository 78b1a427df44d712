package dev.ingot.publish.diff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.ImageConfig;
import dev.ingot.oci.TestImage;
import dev.ingot.publish.diff.Difference.Change;
import dev.ingot.publish.sbom.Sbom;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DifferenceTest {

  private static final ImageConfig CONFIG = ImageConfig.parse(new TestImage(1).config, "a test");

  @Test
  void aDriversVersionCountsWhereverItIsInstalledButTheKernelsDoesNot() {
    String sbom =
        """
        {"components": [
          {"type": "device-driver", "name": "nvidia", "version": "%2$s", "properties": [{"value": "/lib/modules/%1$s/kernel/nvidia.ko"}]},
          {"type": "device-driver", "name": "igb", "version": "%1$s", "properties": [{"value": "/lib/modules/%1$s/kernel/igb.ko"}]}]}
        """;

    assertThat(
            Change.between(
                Contents.of(CONFIG, new Sbom(sbom.formatted("6.1", "550"))).modules(),
                Contents.of(CONFIG, new Sbom(sbom.formatted("6.2", "570"))).modules()))
        .containsExactly(new Change("nvidia", "550", "570"));
  }

  @ParameterizedTest
  @EnumSource
  void aChangeInTheMiddleOfALongValueIsShown(DifferenceFormat format) {
    String check = "x".repeat(400) + " min: %d " + "y".repeat(400);
    Difference.Side side = new Difference.Side("image", null, CONFIG.digest());
    List<Change> checks = List.of(new Change("rate", check.formatted(400), check.formatted(4)));

    assertThat(
            format.render(
                new Difference(
                    1,
                    side,
                    side,
                    new Difference.Download(1, 1, 1, 1),
                    List.of(),
                    List.of(),
                    List.of(),
                    List.of(),
                    checks)))
        .contains("min: 400 ", "min: 4 ");
  }
}
