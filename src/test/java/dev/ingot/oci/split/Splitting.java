package dev.ingot.oci.split;

import dev.ingot.oci.TestRun;
import dev.ingot.oci.archive.Archives;
import dev.ingot.oci.archive.ExportOptions;
import dev.ingot.oci.layer.Compression;
import dev.ingot.oci.store.StoredImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import java.util.Optional;

/** Splits an image as it would leave an engine. */
final class Splitting {

  private Splitting() {}

  static StoredImage split(TestRun run, StoredImage whole, Split split) {
    Archives archives = new Archives(run.invocation());
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    archives.write(whole, "whole", archive);
    ExportOptions options =
        new ExportOptions(
            Compression.GZIP, Optional.empty(), Map.of(), Optional.empty(), Optional.of(split));
    return archives.read(
        new ByteArrayInputStream(archive.toByteArray()), run.layout("split"), options);
  }
}
