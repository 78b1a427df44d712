package dev.ingot.profile.lock;

import dev.ingot.oci.Digest;
import dev.ingot.profile.BaseSource;
import dev.ingot.yaml.Located;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/**
 * What a profile resolved to on one platform.
 *
 * @param asked what the profile asked for then, as {@link Requests} words it
 * @param base empty for {@code bootstrap:}, which its packages stand for
 * @param packages every system package, the base's too, as NAME=VERSION
 * @param pip every package of the Python environment, as NAME==VERSION
 */
public record Lock(
    List<String> asked, Optional<Base> base, List<String> packages, List<String> pip) {

  /**
   * A base, by what is the same in every mirror.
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

  /** Those of a profile's bases that can be the locked one, each by its digest. */
  public List<Located<BaseSource>> narrow(List<Located<BaseSource>> sources) {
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

  static String nameOf(String pin) {
    return pin.substring(0, pin.indexOf('='));
  }

  /** By name first, so that no line moves when a version changes. */
  private static List<String> sorted(List<String> pins) {
    return pins.stream()
        .distinct()
        .sorted(Comparator.comparing(Lock::nameOf).thenComparing(Comparator.naturalOrder()))
        .toList();
  }
}
