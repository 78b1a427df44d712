package dev.ingot.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.security.auth.x500.X500Principal;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The hash by which OpenSSL looks up a certificate in a directory: {@code x509 -subject_hash}.
 *
 * <p>It does not use Bouncy Castle, because verifying that library's signed jar would add 0.3 s to
 * every build that adds a certificate.
 */
final class SubjectHash {
  private static final int UTF8_STRING = 0x0c;

  /** The string types that OpenSSL compares as text, by DER tag. */
  private static final Map<Integer, Charset> CHARSETS =
      Map.ofEntries(
          Map.entry(UTF8_STRING, UTF_8),
          Map.entry(0x13, ISO_8859_1), // PrintableString
          Map.entry(0x14, ISO_8859_1), // TeletexString
          Map.entry(0x16, ISO_8859_1), // IA5String
          Map.entry(0x1a, ISO_8859_1), // VisibleString
          Map.entry(0x1c, Charset.forName("UTF-32BE")), // UniversalString
          Map.entry(0x1e, UTF_16BE)); // BMPString

  private SubjectHash() {}

  static String of(X500Principal subject) {
    MessageDigest sha1 = DigestUtils.getSha1Digest();
    for (Der rdn : Der.read(ByteBuffer.wrap(subject.getEncoded())).children()) {
      byte[][] attributes =
          rdn.children().stream()
              .map(SubjectHash::canonical)
              .sorted(Arrays::compareUnsigned)
              .toArray(byte[][]::new);
      sha1.update(Der.encode(rdn.tag, attributes));
    }
    return "%08x".formatted(ByteBuffer.wrap(sha1.digest()).order(ByteOrder.LITTLE_ENDIAN).getInt());
  }

  /** Text becomes UTF-8, trimmed, with single spaces and with ASCII letters in lower case. */
  private static byte[] canonical(Der attribute) {
    Der type = attribute.children().get(0);
    Der value = attribute.children().get(1);
    Charset charset = CHARSETS.get(value.tag);
    if (charset != null) {
      String text =
          new String(value.content, charset).replaceAll("\\s+", " ").replaceAll("^ | \\z", "");
      value = new Der(UTF8_STRING, Ascii.toLowerCase(text).getBytes(UTF_8));
    }
    return Der.encode(
        attribute.tag, Der.encode(type.tag, type.content), Der.encode(value.tag, value.content));
  }

  /** A DER element. Java has already parsed the name, so it is known to be well formed. */
  private static final class Der {
    private final int tag;
    private final byte[] content;

    Der(int tag, byte[] content) {
      this.tag = tag;
      this.content = content;
    }

    static Der read(ByteBuffer in) {
      int tag = in.get() & 0xff;
      int first = in.get() & 0xff; // The length, or 0x80 plus the number of length bytes.
      int length = first < 0x80 ? first : 0;
      for (int more = first - 0x80; more > 0; more--) {
        length = (length << 8) | (in.get() & 0xff);
      }
      byte[] content = new byte[length];
      in.get(content);
      return new Der(tag, content);
    }

    static byte[] encode(int tag, byte[]... parts) {
      byte[] content = Bytes.concat(parts);
      int lengthBytes =
          Math.max(1, Integer.BYTES - Integer.numberOfLeadingZeros(content.length) / 8);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(tag);
      if (content.length >= 0x80) {
        out.write(0x80 + lengthBytes);
      }
      for (int i = lengthBytes - 1; i >= 0; i--) {
        out.write(content.length >> (8 * i));
      }
      out.writeBytes(content);
      return out.toByteArray();
    }

    List<Der> children() {
      List<Der> children = new ArrayList<>();
      for (ByteBuffer in = ByteBuffer.wrap(content); in.hasRemaining(); ) {
        children.add(read(in));
      }
      return children;
    }
  }
}
