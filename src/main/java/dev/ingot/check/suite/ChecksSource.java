package dev.ingot.check.suite;

import dev.ingot.system.Failure;
import java.util.Map;
import java.util.Optional;

/** Where an image's checks come from: {@code --profile} if given, otherwise its label. */
public record ChecksSource(Optional<ChecksLabel> profile) {
  public ChecksLabel of(String image, Map<String, String> labels) {
    if (profile.isPresent()) {
      return profile.get();
    }
    String json = labels.get(ChecksLabel.NAME);
    if (json == null) {
      throw Failure.input(
          image + " carries no checks, as Ingot did not build it. Give some with --profile");
    }
    return ChecksLabel.read(json, image);
  }
}
