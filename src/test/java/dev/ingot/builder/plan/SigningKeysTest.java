package dev.ingot.builder.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.ingot.profile.Repository;
import dev.ingot.system.Failure;
import dev.ingot.system.FailureKind;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class SigningKeysTest {
  @Test
  void aKeyThatCannotBeFetchedIsReportedWithItsLocationAndAdvice() {
    SigningKeys keys =
        SigningKeys.fetchedBy(
            address -> {
              throw Failure.environment("cannot download " + address);
            });
    Located<Repository.SigningKey> key =
        new Located<>(
            new Repository.KeyUrl(URI.create("https://apt.test/key")),
            new SourceLocation("p.yaml", Path.of(""), 7, 12));

    Failure failure = catchThrowableOfType(Failure.class, () -> keys.input(key, "keys/a/key-1"));

    assertThat(failure)
        .hasMessageStartingWith("p.yaml:7:12: cannot download https://apt.test/key\n")
        .hasMessageContaining("a file");
    assertThat(failure.kind()).isEqualTo(FailureKind.ENVIRONMENT);
  }
}
