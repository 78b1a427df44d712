package dev.ingot.check.inventory;

import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.system.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The software in an image, however it was installed.
 *
 * @param system the ID of os-release, and {@code release} its VERSION_ID; empty if unknown
 * @param paths at least those that match the patterns that were asked for
 */
public record Inventory(
    String system,
    String release,
    List<Software> software,
    List<Source> sources,
    List<String> paths,
    List<Link> links) {

  /** A directory that a wildcard reached through a symbolic link, and its real path. */
  public record Link(String directory, String real) {}

  /** The path, and its real path if a wildcard reached it through a link. */
  public List<String> namesOf(String path) {
    return Stream.concat(
            Stream.of(path),
            links.stream()
                .filter(link -> path.startsWith(link.directory() + "/"))
                .map(link -> link.real() + path.substring(link.directory().length())))
        .toList();
  }

  /** Packages and repositories, and the paths that match. */
  public static Probe probe(List<PathPattern> patterns) {
    return probe("-", patterns);
  }

  /** Also the kernel's modules, of which there are thousands. */
  public static Probe probeWithModules() {
    return probe("modules", List.of());
  }

  private static Probe probe(String modules, List<PathPattern> patterns) {
    List<String> arguments = new ArrayList<>(List.of(modules));
    patterns.forEach(pattern -> arguments.addAll(pattern.search()));
    return Probe.inImage(Probe.script(Inventory.class, "inventory.sh", arguments))
        .with(Probe.Option.AS_ROOT);
  }

  /** Reads what a probe printed. Incomplete output throws, and never yields a shorter list. */
  public static Inventory read(Output output) {
    List<String> lines = output.lines();
    if (output.exitCode() != 0
        || lines.isEmpty()
        || !lines.get(lines.size() - 1).equals("== end")) {
      String reason = output.stderr().isBlank() ? "the list was cut off" : output.errorLine();
      throw Failure.environment("cannot list the contents of the image: " + reason);
    }
    Sections sections = new Sections(lines);
    List<Software> software =
        Stream.of(
                InstalledSoftware.systemPackages(sections),
                InstalledSoftware.pythonPackages(sections),
                Conda.packages(sections),
                InstalledSoftware.kernelModules(sections))
            .flatMap(List::stream)
            .sorted(Software.ORDER)
            .toList();
    List<Source> sources =
        Stream.of(
                AptSources.read(sections),
                DnfRepositories.read(sections),
                Conda.channels(sections),
                software.stream().flatMap(each -> each.source().stream()).toList())
            .flatMap(List::stream)
            .distinct()
            .toList();
    return new Inventory(
        osField(sections, "ID"),
        osField(sections, "VERSION_ID"),
        software,
        sources,
        sections.lines("paths"),
        sections.rows("links", 2).stream().map(row -> new Link(row.get(0), row.get(1))).toList());
  }

  /** Whether a system package database was read. Without one, most of the image is unknown. */
  public boolean knowsSystemPackages() {
    return software.stream().anyMatch(each -> each.ecosystem().isSystem());
  }

  private static String osField(Sections sections, String name) {
    return sections.lines("os").stream()
        .filter(line -> line.contains("os-release:" + name + "="))
        .map(line -> line.substring(line.indexOf('=') + 1).replaceAll("[\"']", "").strip())
        .reduce("", (earlier, later) -> later);
  }
}
