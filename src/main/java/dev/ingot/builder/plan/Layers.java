package dev.ingot.builder.plan;

/** How a foundation's steps are divided into layers. */
public enum Layers {
  /** By package, so that a rebuild shares the layers of the packages that did not change. */
  PACKAGES,
  /** One for each step, as an engine builds them. */
  STEPS
}
