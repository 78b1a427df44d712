package dev.ingot.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.security.auth.x500.X500Principal;

/** The hash by which OpenSSL looks a certificate up in a directory: {@code x509 -subject_hash}. */
final class SubjectHash {
  private static final int UTF8_STRING = 0x0c;

  /** The types of string that OpenSSL compares as text, by their DER tag. */
  private static final Map<Integer, Charset> STRINGS =
      Map.of(
          UTF8_STRING,
          UTF_8,
          0x13,
          ISO_8859_1,
          0x14,
          ISO_8859_1,
          0x16,
          ISO_8859_1,
          0x1a,
          ISO_8859_1,
          0x1c,
          Charset.forName("UTF-32BE"),
          0x1e,
          StandardCharsets.UTF_16BE);

  private SubjectHash() {}

  static String of(X500Principal subject) {
    try {
      MessageDigest sha1 = MessageDigest.getInstance("SHA-1");
      for (Der part : Der.list(subject.getEncoded()).get(0).children()) {
        List<byte[]> attributes =
            part.children().stream()
                .map(SubjectHash::canonical)
                .sorted(Arrays::compareUnsigned)
                .toList();
        sha1.update(Der.encode(part.tag, attributes));
      }
      return "%08x"
          .formatted(ByteBuffer.wrap(sha1.digest()).order(ByteOrder.LITTLE_ENDIAN).getInt());
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java runtime has SHA-1", e);
    }
  }

  /** Text becomes UTF-8, with single spaces and ASCII's letters in lower case. */
  private static byte[] canonical(Der attribute) {
    Der value = attribute.children().get(1);
    Charset charset = STRINGS.get(value.tag);
    if (charset != null) {
      String spaced =
          new String(value.content, charset).replaceAll("\\s+", " ").replaceAll("^ | \\z", "");
      String text =
          Pattern.compile("[A-Z]+")
              .matcher(spaced)
              .replaceAll(word -> word.group().toLowerCase(Locale.ROOT));
      value = new Der(UTF8_STRING, text.getBytes(UTF_8));
    }
    return Der.encode(attribute.tag, List.of(attribute.children().get(0).bytes(), value.bytes()));
  }

  /** One element of a name that Java has parsed already, and so is well formed. */
  private static final class Der {
    private final int tag;
    private final byte[] content;

    Der(int tag, byte[] content) {
      this.tag = tag;
      this.content = content;
    }

    static List<Der> list(byte[] bytes) {
      List<Der> elements = new ArrayList<>();
      for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
        int tag = in.get() & 0xff;
        int first = in.get() & 0xff;
        int length = first < 0x80 ? first : 0;
        for (int more = first - 0x80; more > 0; more--) {
          length = (length << 8) | (in.get() & 0xff);
        }
        byte[] content = new byte[length];
        in.get(content);
        elements.add(new Der(tag, content));
      }
      return elements;
    }

    static byte[] encode(int tag, List<byte[]> parts) {
      int length = parts.stream().mapToInt(part -> part.length).sum();
      int lengthBytes = Math.max(1, Integer.BYTES - Integer.numberOfLeadingZeros(length) / 8);
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      out.write(tag);
      if (length >= 0x80) {
        out.write(0x80 + lengthBytes);
      }
      for (int i = lengthBytes - 1; i >= 0; i--) {
        out.write(length >> (8 * i));
      }
      parts.forEach(out::writeBytes);
      return out.toByteArray();
    }

    List<Der> children() {
      return list(content);
    }

    byte[] bytes() {
      return encode(tag, List.of(content));
    }
  }
}
