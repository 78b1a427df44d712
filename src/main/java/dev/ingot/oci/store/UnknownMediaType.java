package dev.ingot.oci.store;

import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;

/** A registry takes only listed media types, as GitLab does, and a manifest has another. */
public final class UnknownMediaType extends Failure {

  /** How GitLab's error introduces the type. */
  public static final String DETAIL = "unknown media type: ";

  private static final long serialVersionUID = 1;

  public UnknownMediaType(String message) {
    super(FailureKind.ENVIRONMENT, message, null);
  }

  public boolean isAbout(String mediaType) {
    return getMessage().contains(DETAIL + mediaType + ")");
  }
}
