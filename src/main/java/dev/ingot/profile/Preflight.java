package dev.ingot.profile;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.Accelerator;
import dev.ingot.check.Vendor;
import dev.ingot.system.Resources;
import dev.ingot.system.Sh;
import dev.ingot.trust.TrustStoreLayout;
import dev.ingot.trust.TrustVariables;
import dev.ingot.yaml.SourceLocation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Generates the script that every image contains, for jobs that already run inside it without Java
 * or an engine. It trusts mounted certificates, then runs the same tests as {@code devices}.
 */
public final class Preflight {
  public static final String PATH = "/usr/libexec/ingot/preflight";

  private static final String HEADER =
      """
      #!/bin/sh
      # preflight [CERTIFICATE_FILE_OR_DIRECTORY]...    Written by Ingot. Exits 0, or 3 with the cause.
      """;

  private Preflight() {}

  static ImageFile file(Optional<Accelerator> accelerator, SourceLocation location) {
    String script =
        HEADER
            + trust()
            + accelerator
                .map(Preflight::cards)
                .orElse("say 'OK: this image needs no accelerator'\n");
    return new ImageFile(
        PATH, new ImageFile.Text(script), Optional.of(0755), ImageFile.Owner.ROOT, false, location);
  }

  private static String trust() {
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "anchors",
        Stream.of(TrustStoreLayout.values()).map(TrustStoreLayout::anchors).collect(joining(" ")));
    // The last store is created if the image has none.
    facts.put(
        "stores",
        Stream.of(TrustStoreLayout.RED_HAT, TrustStoreLayout.DEBIAN)
            .map(layout -> layout.bundle() + ":" + layout.hashedDirectory())
            .collect(joining(" ")));
    facts.put("variables", String.join(" ", TrustVariables.NAMES));
    return Sh.assignments(facts) + Resources.text(Preflight.class, "preflight-trust.sh");
  }

  private static String cards(Accelerator accelerator) {
    Vendor vendor = accelerator.vendor();
    Map<String, String> facts = new LinkedHashMap<>();
    facts.put("count", String.valueOf(accelerator.count()));
    facts.put("passing", deviceOptions(vendor));
    facts.put("sighting", vendor.listCommand().command());
    facts.put("sighted", vendor.listCommand().expression());
    facts.put("toolkit", vendor.passthrough().toolkitKind().orElse(""));
    return "\n"
        + vendor.shellLibrary()
        + Sh.assignments(facts)
        + Resources.text(Preflight.class, "preflight-cards.sh");
  }

  /** The engine options to suggest to an operator. A pattern is replaced by its directory. */
  private static String deviceOptions(Vendor vendor) {
    return vendor
        .passthrough()
        .toolkitKind()
        .map(kind -> "--gpus all, or --device " + kind + "=all")
        .orElseGet(
            () ->
                Stream.of(
                        List.of(vendor.nodes().perCard()),
                        vendor.nodes().common(),
                        vendor.passthrough().optionalNodes())
                    .flatMap(List::stream)
                    .map(pattern -> "--device " + pattern.replaceFirst("/[^/]*\\*$", ""))
                    .distinct()
                    .collect(joining(" ")));
  }
}
