package dev.ingot.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.LayerListing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/**
 * A layer's tar, written without any of Ingot's code. Names are taken exactly as they are given.
 */
public final class TestLayer {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes);

  private Optional<Long> time = Optional.empty();

  public TestLayer() {
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
  }

  /** The time of what is added from now on, in seconds. */
  public TestLayer at(long seconds) {
    time = Optional.of(seconds);
    return this;
  }

  public TestLayer file(String name, String text) {
    return file(name, text.getBytes(UTF_8));
  }

  public TestLayer file(String name, byte[] content) {
    return add(new TarArchiveEntry(name, TarConstants.LF_NORMAL, true), 0644, content);
  }

  public TestLayer directory(String name, int mode, int owner) {
    TarArchiveEntry entry = new TarArchiveEntry(name + "/", TarConstants.LF_DIR, true);
    entry.setIds(owner, owner);
    return add(entry, mode, new byte[0]);
  }

  public TestLayer link(String name, String target) {
    return link(name, TarConstants.LF_SYMLINK, target);
  }

  public TestLayer hardLink(String name, String target) {
    return link(name, TarConstants.LF_LINK, target);
  }

  public byte[] bytes() {
    try {
      tar.close();
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static FileIndex fileIndex(TestLayer... layers) throws IOException {
    List<LayerListing> listings = new ArrayList<>();
    for (TestLayer layer : layers) {
      listings.add(LayerListing.read(new ByteArrayInputStream(layer.bytes())));
    }
    return FileIndex.of(listings);
  }

  private TestLayer link(String name, byte type, String target) {
    TarArchiveEntry entry = new TarArchiveEntry(name, type, true);
    entry.setLinkName(target);
    return add(entry, type == TarConstants.LF_LINK ? 0444 : 0777, new byte[0]);
  }

  private TestLayer add(TarArchiveEntry entry, int mode, byte[] content) {
    entry.setMode(mode);
    time.ifPresent(seconds -> entry.setModTime(seconds * 1000));
    entry.setSize(content.length);
    try {
      tar.putArchiveEntry(entry);
      tar.write(content);
      tar.closeArchiveEntry();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
