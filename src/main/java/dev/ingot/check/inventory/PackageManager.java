package dev.ingot.check.inventory;

/** The system package manager of a base image. */
public enum PackageManager {
  APT,
  DNF
}
