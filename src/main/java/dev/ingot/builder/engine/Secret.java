package dev.ingot.builder.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ingot.system.Environment;
import dev.ingot.system.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A value that the foundation's steps find at {@code /run/secrets/ID}, and that is never shown. */
public final class Secret {
  /** BuildKit's own limit. */
  private static final int MAX_BYTES = 500 << 10;

  private static final String ID = "id=(?<id>[A-Za-z0-9_][A-Za-z0-9_.-]*)";
  private static final String SOURCE = "(?<kind>src|source|env)=(?<source>.+)";
  private static final List<Pattern> FORMS =
      List.of(Pattern.compile(ID + "," + SOURCE), Pattern.compile(SOURCE + "," + ID));

  private final String id;
  private final byte[] value;

  private Secret(String id, byte[] value) {
    if (value.length > MAX_BYTES) {
      throw Failure.input("the secret " + id + " is larger than 500 KB");
    }
    this.id = id;
    this.value = value;
  }

  public static Secret of(String id, String value) {
    return new Secret(id, value.getBytes(UTF_8));
  }

  /** Reads {@code id=NAME,src=FILE} or {@code id=NAME,env=VARIABLE}. FILE may be a pipe. */
  public static Secret read(String option, Environment environment) {
    // The option is not repeated in the error, as it may be the secret itself.
    Matcher form =
        FORMS.stream()
            .map(pattern -> pattern.matcher(option))
            .filter(Matcher::matches)
            .findFirst()
            .orElseThrow(
                () -> Failure.input("--secret takes id=NAME,src=FILE or id=NAME,env=VARIABLE"));
    String id = form.group("id");
    String source = form.group("source");
    if (form.group("kind").equals("env")) {
      return environment
          .get(source)
          .map(text -> new Secret(id, text.getBytes(UTF_8)))
          .orElseThrow(() -> unreadable(id, "its variable is unset or empty"));
    }
    try (InputStream stream = Files.newInputStream(Path.of(source))) {
      return new Secret(id, stream.readNBytes(MAX_BYTES + 1));
    } catch (IOException e) {
      throw unreadable(id, source + ": " + Failure.reason(e));
    } catch (InvalidPathException e) {
      throw unreadable(id, e.getReason());
    }
  }

  String text() {
    return new String(value, UTF_8);
  }

  public String id() {
    return id;
  }

  /** Returns the new file in {@code privateDirectory}. */
  Path writeInto(Path privateDirectory) {
    try {
      return Files.write(privateDirectory.resolve(id), value);
    } catch (IOException e) {
      throw Failure.io("pass the secret " + id + " to the engine", e);
    }
  }

  private static Failure unreadable(String id, String cause) {
    return Failure.input("cannot read the secret " + id + ": " + cause);
  }
}
