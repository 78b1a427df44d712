package dev.ingot.profile;

import dev.ingot.oci.Reference;

/** One source of a base image. */
public sealed interface BaseSource {
  /**
   * An image in a registry or an {@code oci:} directory; a {@code localhost/} one may be in the
   * engine.
   */
  record Image(Reference reference) implements BaseSource {
    @Override
    public String toString() {
      return reference.toString();
    }
  }

  /** A Debian release, built from its packages without a base image. */
  record Bootstrap(String suite) implements BaseSource {
    @Override
    public String toString() {
      return "bootstrap:debian/" + suite;
    }
  }
}
