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

/** Writes a first profile, which extends the shipped one for a vendor and a kind. */
public record Starter(ProfileLoader loader, Cleanup cleanup) {
  private static final String SCHEMA = "ingot.schema.json";

  private static final String PLAIN_BASE =
      """
      base:
        from: [docker.io/library/debian:bookworm-slim, "bootstrap:debian/bookworm"]
        packageManager: apt""";

  private static final String ROLLBACK =
      "\n# To roll back an upgrade whose cards do not come up, make that a list that ends in parts/greenboot.";
  private static final String CARDS =
      "\n\n# accelerator: {count: 8}    # the least number of cards in a machine; 1 by default";

  /** Never replaces a profile. The schema beside it is Ingot's own, and is brought up to date. */
  public void write(Path file, Optional<Vendor> vendor, Kind kind) {
    if (Files.exists(file)) {
      throw Failure.input(file + " exists already. Name another file");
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

  /** Of several, the first by name: NAME-ci comes before NAME-debian. */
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

  /** The stages beyond {@code image} that such a profile can prove. */
  private static String gate(Optional<Vendor> vendor, Kind kind) {
    List<String> stages = new ArrayList<>();
    if (kind == Kind.BOOTC) {
      stages.add(Stage.BOOT.toString());
    }
    vendor.ifPresent(any -> stages.add(Stage.HARDWARE.toString()));
    return stages.isEmpty()
        ? ""
        : "\n# publish:                    # refuse until \"ingot verify\" has proven these stages\n#   require: %s\n"
            .formatted(stages);
  }

  private static String extending(String parent) {
    return "# \"ingot show %s\" prints what this brings, and the vars that choose its versions.\nextends: %<s"
        .formatted(parent);
  }

  private static String nameFor(Path file, Optional<Vendor> vendor, Kind kind) {
    String stem = String.valueOf(file.getFileName()).replaceFirst("\\.ya?ml$", "");
    return stem.matches("(?!ingot$|null$)[a-z0-9]{1,40}(-[a-z0-9]{1,20}){0,2}")
        ? stem
        : "my-" + vendor.map(Vendor::name).orElse(Text.enumName(kind));
  }
}
