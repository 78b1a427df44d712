package dev.ingot.oci.layer;

import java.util.Optional;

/**
 * What is known of one path in an image.
 *
 * @param target where a link leads, and else empty
 * @param content a file's bytes, for the few that are kept
 */
public record Inode(
    Type type, int mode, int uid, int gid, String target, Optional<byte[]> content) {
  /** What engines make of a directory that no layer lists. */
  public static final Inode PLAIN_DIRECTORY =
      new Inode(Type.DIRECTORY, 0755, 0, 0, "", Optional.empty());

  /** Devices and pipes count as files. Stored surveys depend on this order. */
  public enum Type {
    DIRECTORY,
    LINK,
    FILE
  }

  public boolean isDirectory() {
    return type == Type.DIRECTORY;
  }

  Inode withContent(Optional<byte[]> bytes) {
    return new Inode(type, mode, uid, gid, target, bytes);
  }
}
