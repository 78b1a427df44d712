package dev.ingot.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.check.Accelerator;
import dev.ingot.check.Kind;
import dev.ingot.check.Stage;
import dev.ingot.check.Vendor;
import dev.ingot.check.suite.Suite;
import dev.ingot.system.Cleanup;
import dev.ingot.system.Failure;
import dev.ingot.system.Resources;
import dev.ingot.system.SafeFiles;
import dev.ingot.system.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes the starter profile of {@code ingot init}, which extends a shipped profile. */
public record Starter(ProfileLoader loader, Cleanup cleanup) {
  private static final String SCHEMA = "ingot.schema.json";

  private static final String PLAIN_BASE =
      """
      base:
        from: [docker.io/library/debian:bookworm-slim, "bootstrap:debian/bookworm"]
        packageManager: apt""";

  private static final String ROLLBACK =
      "\n# To roll back an upgrade after which the cards fail, make \"extends\" a list and add parts/greenboot last.";
  private static final String CARDS =
      "\n\n# accelerator: {count: 8}    # the minimum number of cards per machine (default: 1)";

  /** Never overwrites a profile, but does overwrite the JSON Schema next to it. */
  public void write(Path file, Optional<Vendor> vendor, Kind kind) {
    if (Files.exists(file)) {
      throw Failure.input(file + " already exists. Choose another file name");
    }
    String origin =
        vendor.isEmpty() && kind == Kind.CONTAINER ? PLAIN_BASE : extending(parent(vendor, kind));
    if (vendor.isPresent()) {
      origin += (kind == Kind.BOOTC ? ROLLBACK : "") + CARDS;
    }
    String profile =
        Resources.text(Starter.class, "starter.yaml")
            .formatted(SCHEMA, nameFor(file, vendor, kind), origin, gate(vendor, kind));
    String schema = ProfileSchema.jsonSchema().toString();
    SafeFiles.write(cleanup, file.resolveSibling(SCHEMA), out -> out.write(schema.getBytes(UTF_8)));
    SafeFiles.write(cleanup, file, out -> out.write(profile.getBytes(UTF_8)));
  }

  /** If several profiles match, takes the first by name: NAME-ci comes before NAME-debian. */
  private String parent(Optional<Vendor> vendor, Kind kind) {
    return new ShippedProfiles()
        .names().stream()
            .filter(
                name -> {
                  Suite suite = loader.checks(name, Map.of()).suite();
                  return suite.kind() == kind
                      && suite.accelerator().map(Accelerator::vendor).equals(vendor);
                })
            .findFirst()
            .orElseThrow(
                () ->
                    Failure.input("no shipped profile has that vendor and kind. See: ingot list"));
  }

  /** A commented-out {@code publish} section with the stages that such a profile can add. */
  private static String gate(Optional<Vendor> vendor, Kind kind) {
    List<String> stages = new ArrayList<>();
    if (kind == Kind.BOOTC) {
      stages.add(Stage.BOOT.toString());
    }
    vendor.ifPresent(any -> stages.add(Stage.HARDWARE.toString()));
    return stages.isEmpty()
        ? ""
        : "\n# publish:                    # publish only after \"ingot verify\" has passed these stages\n#   require: %s\n"
            .formatted(stages);
  }

  private static String extending(String parent) {
    return "# \"ingot show %s\" prints the inherited settings, and the vars that select versions.\nextends: %<s"
        .formatted(parent);
  }

  private static String nameFor(Path file, Optional<Vendor> vendor, Kind kind) {
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.ya?ml$", "");
    return stem.matches("(?!ingot$|null$)[a-z0-9]{1,40}(-[a-z0-9]{1,20}){0,2}")
        ? stem
        : "my-" + vendor.map(Vendor::name).orElse(Text.enumName(kind));
  }
}
