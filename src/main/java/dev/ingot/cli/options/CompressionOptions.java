package dev.ingot.cli.options;

import dev.ingot.oci.layer.Compression;
import dev.ingot.system.Failure;
import dev.ingot.yaml.ScalarSchema;
import picocli.CommandLine.Option;

/** The option of the commands that make layers. */
public final class CompressionOptions {
  @Option(
      names = "--compression",
      paramLabel = "KIND",
      description =
          "For new layers: gzip, or the faster zstd, which needs Docker 23. Default: gzip.")
  private String choice = "gzip";

  public Compression choice() {
    return Failure.reading(
        "--compression", () -> ScalarSchema.oneOf(Compression.class).parse(choice));
  }
}
