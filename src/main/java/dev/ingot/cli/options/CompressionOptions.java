package dev.ingot.cli.options;

import dev.ingot.oci.layer.Compression;
import dev.ingot.system.Failure;
import dev.ingot.yaml.ScalarSchema;
import picocli.CommandLine.Option;

/** {@code --compression}, for each command that creates layers. */
public final class CompressionOptions {
  @Option(
      names = "--compression",
      paramLabel = "KIND",
      description =
          "How to compress new layers: gzip (the default), or zstd, which is smaller but needs Docker 23 or later.")
  private String choice = "gzip";

  public Compression choice() {
    return Failure.reading(
        "--compression", () -> ScalarSchema.oneOf(Compression.class).parse(choice));
  }
}
