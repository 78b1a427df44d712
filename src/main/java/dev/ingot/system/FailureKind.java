package dev.ingot.system;

/** What caused a failure, which decides the exit code. Users' scripts depend on these codes. */
public enum FailureKind {
  /** A build step or a check failed, or the gate refused the image. */
  IMAGE(1),
  /** The command line or the profile is wrong. */
  INPUT(2),
  /** The host, a device, the engine or a registry: worth retrying elsewhere. */
  ENVIRONMENT(3);

  private final int exitCode;

  FailureKind(int exitCode) {
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }
}
