package dev.ingot.oci.split;

import static java.util.Objects.requireNonNull;

import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.LayerListing;
import dev.ingot.system.Streams;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes one layer's tar. The same files give the same bytes. */
final class LayerWriter {

  /** The start of 2000, for a time that no package fixes. Zip files cannot hold one before 1980. */
  private static final long FIXED_TIME = 946_684_800;

  private final Map<String, AddedFile> files;
  private final OutputStream out;
  private final Set<String> directories = new HashSet<>();
  private final Map<AddedFile, String> firstNames = new HashMap<>();
  private final byte[] buffer = new byte[Streams.BUFFER_BYTES];

  LayerWriter(Map<String, AddedFile> files, OutputStream out) {
    this.files = files;
    this.out = out;
  }

  void writeFiles(List<String> paths) throws IOException {
    for (String path : paths) {
      write(path);
    }
    out.write(new byte[2 * TarHeader.BLOCK]);
  }

  void writeWhiteouts(Collection<String> hidden) throws IOException {
    for (String path : hidden) {
      writeParentsOf(path);
      String whiteout =
          FileIndex.parentOf(path) + "/" + LayerListing.WHITEOUT + Changes.nameOf(path);
      TarHeader.emptyFile(whiteout, FIXED_TIME).writeTo(out);
    }
    writeFiles(List.of());
  }

  private void write(String path) throws IOException {
    AddedFile file = requireNonNull(files.get(path));
    if (file.isDirectory && !directories.add(path)) {
      return;
    }
    writeParentsOf(path);
    TarHeader.Found found = file.find();
    long time = file.keepsTime ? file.time : FIXED_TIME;
    String firstName = file.isHardLinked ? firstNames.putIfAbsent(file, path) : null;
    if (firstName == null) {
      found.header().as(path, time).writeTo(out);
      file.copy(found.content(), out, buffer);
    } else {
      found.header().as(firstName, time).linkAt(path).writeTo(out);
    }
  }

  /** An engine would give a directory that the layer does not list to root, with the mode 755. */
  private void writeParentsOf(String path) throws IOException {
    String parent = FileIndex.parentOf(path);
    if (parent.isEmpty()) {
      return;
    }
    if (files.containsKey(parent)) {
      write(parent);
    } else {
      writeParentsOf(parent);
    }
  }
}
