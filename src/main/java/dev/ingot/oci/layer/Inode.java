package dev.ingot.oci.layer;

import java.util.Optional;

/**
 * What is known of one path in an image.
 *
 * @param target a symbolic link's target, and otherwise empty
 * @param content a file's bytes, for the few that are kept
 */
public record Inode(
    Type type, int mode, int uid, int gid, String target, Optional<byte[]> content) {
  /** What engines create for a parent directory that no layer lists. */
  public static final Inode PLAIN_DIRECTORY =
      new Inode(Type.DIRECTORY, 0755, 0, 0, "", Optional.empty());

  /** Devices and pipes count as files. Stored file indexes depend on this order. */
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
