package dev.ingot.builder.plan;

import dev.ingot.check.suite.ChecksLabel;
import dev.ingot.oci.layer.FileIndex;
import dev.ingot.profile.Profile;
import dev.ingot.system.Progress;
import dev.ingot.trust.CaCertificate;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The half of a plan that is plain data.
 *
 * @param settings with the checks among its labels. Its library paths go ahead of the base's, and
 *     are empty if they already lead a value in {@code env}
 */
public record Finish(
    List<Located<CaCertificate>> roots,
    List<Entry> entries,
    Profile.Settings settings,
    SourceLocation location) {
  public static final String LIBRARY_PATH = "LD_LIBRARY_PATH";

  public static Finish of(Profile profile) {
    Profile.Settings written = profile.settings();
    Map<String, String> labels = new LinkedHashMap<>(written.labels());
    labels.put(ChecksLabel.NAME, profile.checksLabel());

    Map<String, String> env = new LinkedHashMap<>(written.env());
    List<String> libraryPaths = new ArrayList<>(written.libraryPaths());
    if (env.containsKey(LIBRARY_PATH)) {
      // An empty element would put the working directory on the path.
      Optional.of(env.get(LIBRARY_PATH)).filter(own -> !own.isEmpty()).ifPresent(libraryPaths::add);
      env.put(LIBRARY_PATH, String.join(":", libraryPaths));
      libraryPaths.clear();
    }
    return new Finish(
        profile.trust(),
        Entries.of(profile.files().stream().filter(file -> !file.early()).toList()),
        new Profile.Settings(
            env,
            libraryPaths,
            labels,
            written.user(),
            written.workdir(),
            written.entrypoint(),
            written.cmd()),
        profile.location());
  }

  /** One that sets a label and does no more. */
  public static Finish ofLabel(String name, String value, SourceLocation location) {
    Profile.Settings settings =
        new Profile.Settings(
            Map.of(),
            List.of(),
            Map.of(name, value),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
    return new Finish(List.of(), List.of(), settings, location);
  }

  public boolean laysFiles() {
    return !roots.isEmpty() || !entries.isEmpty() || settings.workdir().isPresent();
  }

  /** The one list of entries for an engine and the overlay alike. The profile's own files win. */
  public Finish withRootsAsFiles(Supplier<FileIndex> foundation, Progress progress) {
    if (roots.isEmpty()) {
      return this;
    }
    SortedMap<String, Entry> all = new TreeMap<>();
    TrustEntries.of(roots, foundation.get(), progress)
        .forEach(entry -> all.put(entry.path(), entry));
    entries.forEach(entry -> all.put(entry.path(), entry));
    return new Finish(List.of(), List.copyOf(all.values()), settings, location);
  }
}
