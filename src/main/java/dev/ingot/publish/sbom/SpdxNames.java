package dev.ingot.publish.sbom;

import dev.ingot.check.inventory.LicenseName;
import dev.ingot.check.inventory.Spdx;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The ids that the CycloneDX schema accepts. Any other licence is given by name. */
final class SpdxNames {

  private static final Pattern OPERATOR = Pattern.compile(" (?:AND|OR|WITH) ");

  private final Map<String, String> ids = new HashMap<>();

  SpdxNames() {
    Spdx.IDS.forEach(id -> ids.put(id.toLowerCase(Locale.ROOT), id));
  }

  Optional<String> id(String declared) {
    return Stream.of(LicenseName.usual(declared), declared.toLowerCase(Locale.ROOT))
        .map(ids::get)
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** Whether it joins several ids by SPDX's operators. */
  boolean isCompound(String declared) {
    List<String> terms =
        OPERATOR.splitAsStream(declared).map(term -> term.replaceAll("^\\(+|\\)+$", "")).toList();
    return terms.size() > 1
        && terms.stream()
            .allMatch(
                term ->
                    term.startsWith("LicenseRef-")
                        || ids.containsKey(term.toLowerCase(Locale.ROOT)));
  }
}
