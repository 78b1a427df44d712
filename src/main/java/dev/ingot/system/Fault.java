package dev.ingot.system;

/** Who must act for a command to succeed. The exit codes are a contract with users. */
public enum Fault {
  /** A build step or a check failed, or the gate is closed. */
  IMAGE(1),
  /** The command line or the profile is wrong. */
  INPUT(2),
  /** The host, a device, the engine or a registry: worth retrying elsewhere. */
  ENVIRONMENT(3);

  private final int exitCode;

  Fault(int exitCode) {
    this.exitCode = exitCode;
  }

  public int exitCode() {
    return exitCode;
  }
}
