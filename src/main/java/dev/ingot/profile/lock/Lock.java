package dev.ingot.profile.lock;

import dev.ingot.oci.Digest;
import dev.ingot.profile.BaseSource;
import dev.ingot.yaml.Located;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * What a profile resolved to on one platform.
 *
 * @param asked what the profile requested when it was locked, from {@link Requests}
 * @param base empty for {@code bootstrap:}, where the packages define the base
 * @param packages every system package, including the base's, as NAME=VERSION
 * @param pip every package of the Python environment, as NAME==VERSION
 */
public record Lock(
    List<String> asked, Optional<Base> base, List<String> packages, List<String> pip) {

  /**
   * A base image, identified by digests, which are the same in every mirror.
   *
   * @param digest of its manifest; empty if it was only in an engine
   */
  public record Base(Optional<Digest> digest, Digest config) {
    @Override
    public String toString() {
      return digest.orElse(config).toString();
    }
  }

  public Lock {
    asked = List.copyOf(new TreeSet<>(asked));
    packages = sorted(packages);
    pip = sorted(pip);
  }

  /** Pins the profile's bases to the locked digest, and drops those that cannot match it. */
  public List<Located<BaseSource>> pinBases(List<Located<BaseSource>> sources) {
    return sources.stream()
        .filter(source -> base.isPresent() == (source.value() instanceof BaseSource.Image))
        .map(source -> new Located<>(pinned(source.value()), source.location()))
        .toList();
  }

  private BaseSource pinned(BaseSource source) {
    Optional<Digest> digest = base.flatMap(Base::digest);
    return digest.isPresent() && source instanceof BaseSource.Image image
        ? new BaseSource.Image(image.reference().withDigest(digest.get()))
        : source;
  }

  /** Describes the differences from an older lock, one per line. */
  List<String> changesSince(Lock old) {
    List<String> lines = new ArrayList<>();
    if (!old.base.equals(base)) {
      lines.add("~ base %s -> %s".formatted(old.baseName(), baseName()));
    }
    lines.addAll(changes("package", versions(old.packages), versions(packages)));
    lines.addAll(changes("pip", versions(old.pip), versions(pip)));
    return lines;
  }

  private String baseName() {
    return base.map(Base::toString).orElse("bootstrap");
  }

  private static List<String> changes(
      String kind, Map<String, String> old, Map<String, String> now) {
    Set<String> names = new TreeSet<>(old.keySet());
    names.addAll(now.keySet());
    List<String> lines = new ArrayList<>();
    for (String name : names) {
      String before = old.get(name);
      String after = now.get(name);
      if (before == null) {
        lines.add("+ %s %s %s".formatted(kind, name, after));
      } else if (after == null) {
        lines.add("- %s %s %s".formatted(kind, name, before));
      } else if (!before.equals(after)) {
        lines.add("~ %s %s %s -> %s".formatted(kind, name, before, after));
      }
    }
    return lines;
  }

  /** Versions by package name. rpm can install several versions of one package. */
  private static Map<String, String> versions(List<String> pins) {
    return pins.stream()
        .collect(
            Collectors.toMap(
                Lock::nameOf,
                pin -> pin.substring(pin.lastIndexOf('=') + 1),
                (a, b) -> a + ", " + b));
  }

  private static String nameOf(String pin) {
    return pin.substring(0, pin.indexOf('='));
  }

  /** Sorts by name first, so that no line moves when a version changes. */
  private static List<String> sorted(List<String> pins) {
    return pins.stream()
        .distinct()
        .sorted(Comparator.comparing(Lock::nameOf).thenComparing(Comparator.naturalOrder()))
        .toList();
  }
}
