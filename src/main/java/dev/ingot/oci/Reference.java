package dev.ingot.oci;

import com.google.cloud.tools.jib.api.ImageReference;
import dev.ingot.system.Failure;
import java.util.Optional;

/** Names an image in a registry or in an OCI layout. {@code toString} parses back to the same. */
public sealed interface Reference permits RegistryReference, LayoutReference {
  /** Reads {@code [HOST/]NAME[:TAG][@DIGEST]} or {@code oci:DIR[:TAG][@DIGEST]}. */
  static Reference parse(String text) {
    return text.startsWith(LayoutReference.PREFIX)
        ? LayoutReference.parse(text)
        : RegistryReference.parse(text);
  }

  static void checkTag(String tag) {
    if (!ImageReference.isValidTag(tag)) {
      throw Failure.input(
          ("\"%s\" is not a tag: use 1 to 128 letters, digits, \"_\", \".\" and \"-\","
                  + " and start with neither \".\" nor \"-\"")
              .formatted(tag));
    }
  }

  /** The tag as written. No {@code latest} is filled in. */
  Optional<String> tag();

  /** If there is also a tag, the digest takes precedence. */
  Optional<Digest> digest();

  /** The same repository, with this tag and no digest. */
  Reference withTag(String tag);

  /** The same repository, with this digest and no tag. */
  Reference withDigest(Digest digest);

  /** The repository as written, with no tag or digest. */
  String name();
}
