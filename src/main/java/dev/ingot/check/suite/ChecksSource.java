package dev.ingot.check.suite;

import dev.ingot.system.Failure;
import java.util.Map;
import java.util.Optional;

/** Where an image's checks come from: {@code --profile} if given, and else its own label. */
public record ChecksSource(Optional<ChecksLabel> profile) {
  public ChecksLabel of(String image, Map<String, String> labels) {
    return profile
        .or(
            () ->
                Optional.ofNullable(labels.get(ChecksLabel.NAME))
                    .map(json -> ChecksLabel.read(json, image)))
        .orElseThrow(
            () ->
                Failure.input(
                    "%s carries no checks, as Ingot did not build it. Give some with --profile"
                        .formatted(image)));
  }
}
