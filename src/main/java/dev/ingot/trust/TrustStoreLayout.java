package dev.ingot.trust;

/** Where a family of distributions keeps its trusted certificates. */
public enum TrustStoreLayout {
  DEBIAN(
      "/usr/local/share/ca-certificates",
      TrustVariables.BUNDLE,
      "/etc/ssl/certs",
      "/etc/ssl/certs/java/cacerts"),
  RED_HAT(
      "/etc/pki/ca-trust/source/anchors",
      "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
      "/etc/pki/tls/certs",
      "/etc/pki/ca-trust/extracted/java/cacerts");

  private final String anchors;
  private final String bundle;
  private final String hashedDirectory;
  private final String javaTrustStore;

  TrustStoreLayout(String anchors, String bundle, String hashedDirectory, String javaTrustStore) {
    this.anchors = anchors;
    this.bundle = bundle;
    this.hashedDirectory = hashedDirectory;
    this.javaTrustStore = javaTrustStore;
  }

  /** The directory from which the distribution's update command generates the other files. */
  public String anchors() {
    return anchors;
  }

  public String bundle() {
    return bundle;
  }

  public String hashedDirectory() {
    return hashedDirectory;
  }

  public String javaTrustStore() {
    return javaTrustStore;
  }
}
