package dev.ingot.oci.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;

/**
 * A login to a registry.
 *
 * @param source where it was found, for messages
 * @param requiresTls whether it must stay off plain HTTP, even where the user allows that
 */
record Credential(String user, String secret, String source, boolean requiresTls) {
  /** The user by which Docker marks a secret as an identity token. */
  static final String TOKEN_USER = "<token>";

  boolean isIdentityToken() {
    return user.equals(TOKEN_USER);
  }

  String basicHeader() {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + secret).getBytes(UTF_8));
  }

  /** Leaves out the user too, as some registries take a token in its place. */
  @Override
  public String toString() {
    return (isIdentityToken() ? "the identity token from " : "the login from ") + source;
  }
}
