package dev.ingot.oci.layer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ingot.oci.Digest;
import dev.ingot.oci.TestImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** zlib, through Java's own reader, judges what Ingot compresses. */
class DeflateTest {

  static LongStream seeds() {
    return LongStream.range(0, 150);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyMixOfNoiseRunsAndRepeatsComesBackUnchanged(long seed) throws IOException {
    Random random = new Random(seed);
    int[] edges = {0, 8, 65_535, 131_070, 262_144, 524_288};
    byte[] content =
        new byte[Math.max(0, edges[random.nextInt(edges.length)] + random.nextInt(24) - 12)];
    for (int at = 0; at < content.length; ) {
      int end = Math.min(content.length, at + 1 + random.nextInt(1 << random.nextInt(1, 17)));
      int[] distances = {0, 0, 1, 2, 3, 258, 32_767, 32_768, 32_769, 1 + random.nextInt(40_000)};
      int distance = distances[random.nextInt(distances.length)];
      int alphabet = 1 << random.nextInt(9);
      for (; at < end; at++) {
        content[at] =
            distance > 0 && distance <= at
                ? content[at - distance]
                : (byte) random.nextInt(alphabet);
      }
    }

    byte[] compressed = TestImage.gzip(content);

    assertThat(new GZIPInputStream(new ByteArrayInputStream(compressed)).readAllBytes())
        .isEqualTo(content);
    assertThat(compressed.length).isLessThan(content.length + content.length / 1000 + 40);
  }

  @Test
  void countsThatWantDeeperCodesThanDeflateAllowsStillGetACompleteCode() {
    int[] fibonacci = new int[24];
    Arrays.setAll(fibonacci, i -> i < 2 ? 1 : fibonacci[i - 1] + fibonacci[i - 2]);

    int[] lengths = new HuffmanCode(fibonacci).lengths;

    assertThat(Arrays.stream(lengths).max().orElseThrow()).isLessThanOrEqualTo(15);
    assertThat(Arrays.stream(lengths).map(bits -> 1 << (15 - bits)).sum()).isEqualTo(1 << 15);
  }

  /** Other bytes would give every layer a new digest, and so make every host download all again. */
  @Test
  void theBytesAreTheSameInEveryRelease() {
    String text =
        LongStream.range(0, 100_000)
            .mapToObj(i -> Long.toString(i * i % 9973))
            .collect(joining(" "));

    byte[] compressed = TestImage.gzip(text.getBytes(UTF_8));

    assertThat(compressed.length).isLessThan(text.length() * 2 / 3);
    assertThat(Digest.of(compressed).shortHex()).isEqualTo("d3d70fb258ca");
  }
}
