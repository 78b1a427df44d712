package dev.ingot.oci;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** An image for one platform. It is either in an engine or in a store (a registry or a layout). */
public interface Image {
  /** Identifies the content wherever the image is. Results belong to this digest. */
  Digest configDigest();

  Platform platform();

  Map<String, String> labels();

  /** USER or USER:GROUP. Empty for root. */
  String user();

  default boolean runsAsRoot() {
    return user().matches("|(0|root)(:(0|root))?");
  }

  List<String> entrypoint();

  List<String> cmd();

  Instant created();

  /** The digests of its layers when uncompressed, lowest first. */
  List<Digest> diffIds();
}
