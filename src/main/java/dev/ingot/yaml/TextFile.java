package dev.ingot.yaml;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads a user's text file in whichever encoding an editor or a shell saved it. */
public final class TextFile {
  private static final Charset WINDOWS = Charset.forName("windows-1252");

  private TextFile() {}

  /** Reads the file's bytes. It stops reading, and fails, after {@code maxMegabytes}. */
  public static byte[] bytes(Path file, String name, int maxMegabytes) {
    if (Files.isDirectory(file)) {
      throw Failure.input(name + ": is a directory, not a file");
    }
    try (InputStream stream = Files.newInputStream(file)) {
      byte[] bytes = stream.readNBytes((maxMegabytes << 20) + 1);
      if (bytes.length > maxMegabytes << 20) {
        throw Failure.input("%s: is larger than the limit of %d MB".formatted(name, maxMegabytes));
      }
      return bytes;
    } catch (IOException e) {
      throw Failure.input(name + ": cannot be read: " + Failure.reason(e));
    }
  }

  /**
   * Decodes Unicode, without its byte order mark, or else Windows-1252, with a warning. Statistical
   * charset detectors are not safe here: they take UTF-8 with a single "§" for Thai or Latin-1.
   */
  public static String decode(byte[] bytes, String name, Consumer<String> warnings) {
    Charset charset = charsetOf(bytes);
    try {
      String text = charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.replaceFirst("\\A\\x{FEFF}+", "").replaceFirst("\\x1A\\z", "");
    } catch (CharacterCodingException e) {
      if (!charset.equals(UTF_8) || startsWith(bytes, 0xEF, 0xBB, 0xBF)) {
        throw Failure.input("%s: is not valid %s. Save it as UTF-8".formatted(name, charset));
      }
      warnings.accept(name + " is not UTF-8, so it is read as Windows-1252. Save it as UTF-8");
      return new String(bytes, WINDOWS);
    }
  }

  private static Charset charsetOf(byte[] bytes) {
    if (startsWith(bytes, 0xFF, 0xFE, 0, 0)) {
      return Charset.forName("UTF-32LE");
    }
    if (startsWith(bytes, 0, 0, 0xFE, 0xFF)) {
      return Charset.forName("UTF-32BE");
    }
    // Without a byte order mark, UTF-16 has a zero byte in its first, ASCII, character.
    if (startsWith(bytes, 0xFE, 0xFF) || startsWith(bytes, 0)) {
      return UTF_16BE;
    }
    return startsWith(bytes, 0xFF, 0xFE) || (bytes.length > 1 && bytes[1] == 0) ? UTF_16LE : UTF_8;
  }

  private static boolean startsWith(byte[] bytes, int... prefix) {
    return bytes.length >= prefix.length
        && IntStream.range(0, prefix.length).allMatch(i -> (bytes[i] & 0xFF) == prefix[i]);
  }
}
