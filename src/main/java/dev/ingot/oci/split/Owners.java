package dev.ingot.oci.split;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Gives each added file an owner, and decides whether it keeps its time. An owner's name has no
 * version in it, so that an update stays in the same layer.
 */
final class Owners {

  /** The owner of what differs from build to build: package databases, caches and logs. */
  static final String CHANGING = "what changes in every build";

  static final String INITRAMFS = "the initramfs";

  private static final Pattern CHANGING_PATH =
      Pattern.compile(
          "/(etc|run|tmp|var/(cache|log|tmp|lib/(apt|dkms|dnf|dpkg|rhsm|rpm|selinux|systemd|ucf))|usr/(lib/sysimage|share/rpm))/|.*/\\.(cache|rpmdb)/");
  private static final Pattern INITRAMFS_PATH =
      Pattern.compile("/(boot|(usr/)?lib/modules/[^/]+)/init(ramfs|rd)[^/]*");
  private static final Pattern RPM_DATABASE =
      Pattern.compile(".*/(rpmdb\\.sqlite|\\.?rpm(db)?/Packages(\\.db)?)");
  private static final Pattern DIST_INFO =
      Pattern.compile("(.*)/([^/-]+)-[^/]*\\.dist-info/RECORD");
  private static final Pattern COMPILED =
      Pattern.compile("(.*)/__pycache__/([^/]+?)\\.[^./]+(?:\\.opt-\\d)?\\.pyc|(.*)/([^/]+)\\.pyc");
  private static final Pattern RPM_ROW =
      Pattern.compile("([^\t]+)\t(\\d{1,18})\t(\\d{1,18})\t(.+)", Pattern.DOTALL);
  private static final int RPM_GHOST = 64;
  private static final String DPKG_INFO = "/var/lib/dpkg/info/";
  private static final Splitter LINES = Splitter.on('\n').omitEmptyStrings();
  private static final int MAX_LIST_BYTES = 32 << 20;

  /** A file of this size that no package owns is likelier a model than a cache. */
  private static final long LARGE_FILE_BYTES = 64 << 20;

  /** Other files that no package owns go together if their paths agree to this depth. */
  private static final int GROUP_DEPTH = 3;

  private final Map<String, AddedFile> files;
  private final Changes changes;
  private final FileIndex index;
  private final Map<String, String> names = new HashMap<>();
  private final Map<String, String> realDirectories = new HashMap<>();

  /** {@code index} is of the whole image. */
  Owners(Changes changes, FileIndex index) {
    this.changes = changes;
    this.files = changes.added;
    this.index = index;
  }

  void assign(RpmFiles rpm, Predicate<String> inBase) throws IOException {
    readDpkg();
    if (files.keySet().stream().anyMatch(RPM_DATABASE.asMatchPredicate())) {
      rpm.forEachRow(this::readRpmRow);
    }
    for (Map.Entry<String, AddedFile> entry : files.entrySet()) {
      if (entry.getKey().endsWith("/RECORD")) {
        readPip(entry.getKey(), entry.getValue());
      }
    }
    for (Map.Entry<String, AddedFile> entry : files.entrySet()) {
      if (entry.getKey().endsWith(".pyc")) {
        followSource(entry.getKey(), entry.getValue());
      }
    }
    // The compiled file of such a source may be in the base.
    files.forEach(
        (path, file) ->
            file.keepsTime |= path.endsWith(".py") && !file.isCompiled && inBase.test(path));
    files.forEach((path, file) -> own(file, standIn(path, file)));
  }

  /** dpkg writes a package's list as it unpacks it, so an older file has the package's own time. */
  private void readDpkg() throws IOException {
    Map<String, AddedFile> info = changes.added.subMap(DPKG_INFO, DPKG_INFO + Character.MAX_VALUE);
    for (Map.Entry<String, AddedFile> entry : info.entrySet()) {
      String owner = Changes.nameOf(entry.getKey()).replaceFirst("(:\\w+)?\\.[^.]*$", "");
      own(entry.getValue(), owner);
      if (entry.getKey().endsWith(".list")) {
        for (String path : linesOf(entry.getValue())) {
          claim(path, owner, time -> time < entry.getValue().time);
        }
      }
    }
  }

  /** A ghost is a file that a package only reserves, such as a database, a log or the initramfs. */
  private void readRpmRow(String row) {
    Matcher fields = RPM_ROW.matcher(new String(row.getBytes(UTF_8), ISO_8859_1));
    if (fields.matches() && (Long.parseLong(fields.group(2)) & RPM_GHOST) == 0) {
      claim(fields.group(4), fields.group(1), time -> time == Long.parseLong(fields.group(3)));
    }
  }

  /** Each line is a path, a hash and a size, as CSV. pip dates every file by its installation. */
  private void readPip(String path, AddedFile record) throws IOException {
    Matcher distribution = DIST_INFO.matcher(path);
    if (distribution.matches()) {
      for (String line : linesOf(record)) {
        int end = line.lastIndexOf(',', line.lastIndexOf(',') - 1);
        String name = line.substring(0, Math.max(0, end));
        if (name.length() > 1 && name.startsWith("\"")) {
          name = name.substring(1, name.length() - 1).replace("\"\"", "\"");
        }
        String file = name.startsWith("/") ? name : distribution.group(1) + "/" + name;
        claim(file, "pip:" + distribution.group(2), time -> false);
      }
    }
  }

  private void claim(String listed, String owner, LongPredicate isPackagesTime) {
    String directory = realDirectories.computeIfAbsent(FileIndex.parentOf(listed), this::resolve);
    AddedFile file = files.get(directory + "/" + Changes.nameOf(listed));
    if (file != null && !file.isDirectory) {
      own(file, owner);
      file.keepsTime |= isPackagesTime.test(file.time);
    }
  }

  /** Python ignores a compiled file that records another time than its source has (PEP 552). */
  private void followSource(String path, AddedFile compiled) throws IOException {
    Matcher parts = COMPILED.matcher(path);
    if (!parts.matches()) {
      return;
    }
    int first = parts.group(1) == null ? 3 : 1;
    AddedFile source =
        files.get(resolve(parts.group(first) + "/" + parts.group(first + 1) + ".py"));
    if (source != null) {
      byte[] head = compiled.head(8);
      boolean recordsHash =
          head.length == 8 && (head[4] & ~2) == 1 && (head[5] | head[6] | head[7]) == 0;
      source.keepsTime |= !recordsHash;
      source.isCompiled = true;
      if (source.owner != null) {
        own(compiled, source.owner);
      }
    }
  }

  private static String standIn(String path, AddedFile file) {
    if (file.owner != null) {
      return file.owner;
    }
    if (!file.isDirectory && INITRAMFS_PATH.matcher(path).matches()) {
      return INITRAMFS;
    }
    if (file.size >= LARGE_FILE_BYTES && !RPM_DATABASE.matcher(path).matches()) {
      return path;
    }
    if (file.isDirectory || CHANGING_PATH.matcher(path).lookingAt()) {
      return CHANGING;
    }
    String directory = FileIndex.parentOf(path) + "/";
    int end = StringUtils.ordinalIndexOf(directory, "/", GROUP_DEPTH + 1);
    return end < 0 ? directory : directory.substring(0, end + 1);
  }

  /** The first claim holds. Each name is kept in memory once. */
  private void own(AddedFile file, String owner) {
    if (file.owner == null) {
      file.owner = names.computeIfAbsent(owner, name -> name);
    }
  }

  /** Packages list /bin/sh, which is /usr/bin/sh where /bin is a link. */
  private String resolve(String path) {
    try {
      return index.resolve(path);
    } catch (Failure loop) {
      return path;
    }
  }

  private static Iterable<String> linesOf(AddedFile list) throws IOException {
    return LINES.split(new String(list.head(MAX_LIST_BYTES), ISO_8859_1));
  }
}
