package dev.ingot.engine;

/** The actual engine, which may be Podman even if its client or socket is called docker. */
public enum EngineKind {
  PODMAN("Podman"),
  DOCKER("Docker");

  private final String title;

  EngineKind(String title) {
    this.title = title;
  }

  @Override
  public String toString() {
    return title;
  }
}
