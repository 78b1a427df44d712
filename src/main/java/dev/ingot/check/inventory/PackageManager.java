package dev.ingot.check.inventory;

/** What installs a base's system packages. */
public enum PackageManager {
  APT,
  DNF
}
