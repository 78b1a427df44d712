package dev.ingot.oci.split;

import java.util.List;
import java.util.function.Consumer;

/**
 * Lists the files of an image's rpm packages. Only rpm itself can read every form of its database.
 */
@FunctionalInterface
public interface RpmFiles {

  /** The arguments of {@code rpm} that print the rows. */
  List<String> QUERY =
      List.of(
          "-qa",
          "--queryformat",
          "[%{=NAME}.%{=ARCH}\\t%{FILEFLAGS}\\t%{FILEMTIMES}\\t%{FILENAMES}\\n]");

  void forEachRow(Consumer<String> rows);
}
