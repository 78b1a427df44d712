package dev.ingot.builder.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.oci.layer.FileIndex;
import dev.ingot.oci.layer.Inode;
import dev.ingot.profile.ImageFile.Owner;
import java.util.Optional;

/** Looks up an image's user as engines do. */
public final class Accounts {
  public static final String USERS = "/etc/passwd";
  public static final String GROUPS = "/etc/group";

  private Accounts() {}

  /** The ids of {@code USER[:GROUP]}. A name that the image does not know counts as root. */
  static Owner ownerOf(String user, FileIndex image) {
    String[] names = user.split(":", 2);
    Optional<String[]> account = line(image, USERS, names[0]);
    String uid = account.map(fields -> fields[2]).orElse(names[0]);
    String gid =
        names.length == 1
            ? account.map(fields -> fields[3]).orElse("0")
            : line(image, GROUPS, names[1]).map(fields -> fields[2]).orElse(names[1]);
    return new Owner(number(uid), number(gid));
  }

  private static Optional<String[]> line(FileIndex image, String file, String nameOrId) {
    return image.find(file).flatMap(Inode::content).stream()
        .flatMap(bytes -> new String(bytes, UTF_8).lines())
        .map(line -> line.split(":", -1))
        .filter(
            fields ->
                fields.length >= 4 && (fields[0].equals(nameOrId) || fields[2].equals(nameOrId)))
        .findFirst();
  }

  private static int number(String id) {
    return id.matches("[0-9]{1,9}") ? Integer.parseInt(id) : 0;
  }
}
