package dev.ingot.oci;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.ingot.system.Failure;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** The SHA-256 of some content, written {@code sha256:HEX}. Safe to use in a path or a URL. */
public record Digest(String hex) {
  private static final String PREFIX = "sha256:";
  private static final Pattern HEX = Pattern.compile("[0-9a-f]{64}");

  public Digest {
    if (!HEX.matcher(hex).matches()) {
      throw malformed(PREFIX + hex);
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public static Digest parse(String text) {
    if (!text.startsWith(PREFIX)) {
      throw malformed(text);
    }
    return new Digest(text.substring(PREFIX.length()));
  }

  public static Digest of(byte[] content) {
    return new Digest(DigestUtils.sha256Hex(content));
  }

  /** The digest of the bytes given to a {@link #hasher()}. */
  public static Digest of(MessageDigest hasher) {
    return new Digest(HexFormat.of().formatHex(hasher.digest()));
  }

  public static MessageDigest hasher() {
    return DigestUtils.getSha256Digest();
  }

  /** The first twelve digits, as engines show an image's id. */
  public String shortHex() {
    return hex.substring(0, 12);
  }

  @JsonValue
  @Override
  public String toString() {
    return PREFIX + hex;
  }

  private static Failure malformed(String text) {
    return Failure.input(
        "\"%s\" is not a digest: expected sha256: and 64 lower-case hex digits".formatted(text));
  }
}
