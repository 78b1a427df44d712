package dev.ingot.oci;

import java.util.List;

/** The media types of the OCI image specification, and Docker's older equivalents. */
public final class MediaTypes {
  public static final String MANIFEST = "application/vnd.oci.image.manifest.v1+json";
  public static final String INDEX = "application/vnd.oci.image.index.v1+json";
  public static final String CONFIG = "application/vnd.oci.image.config.v1+json";
  public static final String LAYER = "application/vnd.oci.image.layer.v1.tar";
  public static final String GZIP_LAYER = LAYER + "+gzip";
  public static final String ZSTD_LAYER = LAYER + "+zstd";

  public static final String DOCKER_MANIFEST =
      "application/vnd.docker.distribution.manifest.v2+json";
  static final String DOCKER_INDEX = "application/vnd.docker.distribution.manifest.list.v2+json";
  static final String DOCKER_CONFIG = "application/vnd.docker.container.image.v1+json";
  public static final String EMPTY = "application/vnd.oci.empty.v1+json";
  public static final String UNKNOWN_CONFIG = "application/vnd.unknown.config.v1+json";
  public static final String ATTESTATION = "application/vnd.in-toto+json";

  public static final List<String> MANIFESTS =
      List.of(MANIFEST, INDEX, DOCKER_MANIFEST, DOCKER_INDEX);

  private MediaTypes() {}

  /** The OCI equivalent of a layer's media type. */
  public static String inOci(String layer) {
    return switch (layer) {
      case "application/vnd.docker.image.rootfs.diff.tar" -> LAYER;
      case "application/vnd.docker.image.rootfs.diff.tar.gzip" -> GZIP_LAYER;
      case "application/vnd.docker.image.rootfs.diff.tar.zstd" -> ZSTD_LAYER;
      case "application/vnd.docker.image.rootfs.foreign.diff.tar.gzip" ->
          "application/vnd.oci.image.layer.nondistributable.v1.tar+gzip";
      default -> layer;
    };
  }
}
