package dev.ingot.profile;

import dev.ingot.oci.Reference;

/** One place to get a base image from. */
public sealed interface BaseSource {
  /** An image in a registry or an {@code oci:} directory; a {@code localhost/} one may be local. */
  record Image(Reference reference) implements BaseSource {
    @Override
    public String toString() {
      return reference.toString();
    }
  }

  /** A Debian release, made from nothing but its packages. */
  record Bootstrap(String suite) implements BaseSource {
    @Override
    public String toString() {
      return "bootstrap:debian/" + suite;
    }
  }
}
