package dev.ingot.check.general;

import dev.ingot.check.Check;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.ScalarSchema;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Each library must exist, and the loader must find all its dependencies. */
public record LibrariesCheck(List<String> paths, List<String> namedIn) implements Check {
  private static final ListSchema<String> PATTERNS =
      ListSchema.of(ScalarSchema.matching("/\\P{Cc}+|[^/\\p{Cc}]+", "a path from /, or a soname"))
          .distinct();

  public static final CheckType TYPE =
      CheckType.of(
              "libraries",
              Stage.IMAGE,
              Keys.of(
                  LibrariesCheck::new,
                  Keys.list(
                      "paths",
                      PATTERNS,
                      "Libraries or programs, as paths (* is allowed) or sonames."),
                  Keys.list(
                      "namedIn",
                      PATTERNS,
                      "Files whose first line names a library, as in an .icd.")))
          .needingAnyOf("paths", "namedIn");

  @Override
  public Probe probe() {
    List<String> arguments =
        Stream.concat(
                paths.stream().flatMap(path -> Stream.of("library", path)),
                namedIn.stream().flatMap(path -> Stream.of("list", path)))
            .toList();
    return Probe.inImage(Probe.script(LibrariesCheck.class, "libraries.sh", arguments));
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.image();
    Set<String> faults = new LinkedHashSet<>();
    output.column("missing").forEach(name -> faults.add(name + " does not exist"));
    output.column("empty").forEach(name -> faults.add(name + " names no library"));
    // ldd exits 0 when a dependency or a symbol version is missing, so read what it says.
    output.rows("ldd", 2).stream()
        .filter(row -> row.get(1).contains("not found"))
        .forEach(row -> faults.add(row.get(0) + " does not link: " + row.get(1).strip()));
    List<List<String>> loaded = output.rows("status", 2);
    loaded.stream()
        .filter(row -> !row.get(1).equals("0"))
        .forEach(
            row -> faults.add(row.get(0) + " is damaged, or is not a library for this platform"));

    if (!faults.isEmpty()) {
      return Finding.fail("%s", String.join("; ", faults))
          .remedy("Install the package that has it, or add its directory to \"libraryPaths\".");
    }
    if (output.exitCode() != 0 || loaded.size() < paths.size() + namedIn.size()) {
      return Finding.error("cannot examine the libraries: %s", output.errorLine());
    }
    return loaded.size() == 1
        ? Finding.pass("%s links", loaded.get(0).get(0))
        : Finding.pass("%d libraries link", loaded.size());
  }
}
