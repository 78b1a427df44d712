package dev.ingot.check.boot;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.Output;
import dev.ingot.system.Resources;
import dev.ingot.system.Text;
import java.util.List;
import java.util.stream.Stream;

/** bootc copies an image's /var once, at install. Whatever else lies there is never upgraded. */
record VarPayload(List<String> allowed) {
  /** What installing packages leaves behind, and no program needs in its newest form. */
  private static final List<String> BOOKKEEPING =
      Resources.text(VarPayload.class, "var-bookkeeping.txt")
          .lines()
          .filter(line -> line.startsWith("/"))
          .toList();

  void judge(Output seen, Faults faults) {
    List<String> payload =
        seen.column("var").stream()
            .filter(
                file ->
                    Stream.concat(BOOKKEEPING.stream(), allowed.stream())
                        .noneMatch(top -> isUnder(top, file)))
            .sorted()
            .toList();
    if (payload.isEmpty()) {
      return;
    }
    String links =
        seen.rows("link", 2).stream()
            .filter(link -> payload.stream().anyMatch(file -> isUnder(link.get(1), file)))
            .map(link -> " (%s is a link to %s)".formatted(link.get(0), link.get(1)))
            .distinct()
            .collect(joining());
    faults.add(
        "in /var, and so never upgraded: " + Text.firstFew(payload, 3) + links,
        "Put programs and data under /usr, or name what is only a first state under \"allowInVar\".");
  }

  private static boolean isUnder(String top, String file) {
    return file.equals(top) || file.startsWith(top.endsWith("/") ? top : top + "/");
  }
}
