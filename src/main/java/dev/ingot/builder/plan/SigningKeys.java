package dev.ingot.builder.plan;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ingot.profile.Repository;
import dev.ingot.system.Failure;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads repositories' keys, and refuses whatever is not a public OpenPGP key. */
public final class SigningKeys {
  static final int MAX_BYTES = 4 << 20;

  /** The first byte of a public-key packet, in the three old formats and the new one. */
  private static final Set<Integer> FIRST_BYTES = Set.of(0x98, 0x99, 0x9a, 0xc6);

  private final Optional<Function<URI, byte[]>> fetcher;

  private SigningKeys(Optional<Function<URI, byte[]>> fetcher) {
    this.fetcher = fetcher;
  }

  /** Leaves the download of a key at a URL to the engine. */
  public static SigningKeys offline() {
    return new SigningKeys(Optional.empty());
  }

  public static SigningKeys fetchedBy(Function<URI, byte[]> fetcher) {
    return new SigningKeys(Optional.of(fetcher));
  }

  Step.Input input(Located<Repository.SigningKey> key, String contextPath) {
    if (key.value() instanceof Repository.KeyUrl address) {
      URI url = address.url();
      if (fetcher.isEmpty()) {
        return new Step.Download(url);
      }
      byte[] content = fetch(fetcher.get(), url, key.location());
      return new Step.Bytes(contextPath, checked(content, url.toString(), key.location()));
    }
    Repository.KeyFile local = (Repository.KeyFile) key.value();
    try (InputStream stream = Files.newInputStream(local.file())) {
      byte[] content = stream.readNBytes(MAX_BYTES + 1);
      return new Step.Bytes(contextPath, checked(content, local.file().toString(), key.location()));
    } catch (IOException e) {
      throw Failure.input(
          "%s: cannot read %s: %s".formatted(key.location(), local.file(), Failure.reason(e)));
    }
  }

  private static byte[] fetch(Function<URI, byte[]> fetcher, URI url, SourceLocation location) {
    try {
      return fetcher.apply(url);
    } catch (Failure e) {
      throw new Failure(
          e.kind(),
          "%s: %s\nA key may also be a file, or a mirror's address. \"ingot show\" prints any vars that choose it."
              .formatted(location, e.getMessage()),
          e);
    }
  }

  private static byte[] checked(byte[] key, String source, SourceLocation location) {
    String text = new String(key, ISO_8859_1);
    boolean isPublic =
        text.contains("-----BEGIN PGP PUBLIC KEY BLOCK-----")
            || (key.length > 0 && FIRST_BYTES.contains(key[0] & 0xff));
    if (!isPublic || text.contains("PRIVATE KEY") || key.length > MAX_BYTES) {
      throw Failure.input(
          "%s: %s is not a public OpenPGP key of up to 4 MB, such as gpg --export writes"
              .formatted(location, source));
    }
    return key;
  }
}
