package dev.ingot.engine;

/** Which engine the user allows. */
public enum EngineChoice {
  AUTO,
  PODMAN,
  DOCKER,
  /** It only runs container images, so it is not an {@link Engine}. */
  APPTAINER,
  NONE
}
