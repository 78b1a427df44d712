package dev.ingot.builder;

import java.time.Duration;
import java.time.Instant;

/** How old something is, in words. */
public final class Age {
  private Age() {}

  public static String of(Instant made) {
    Duration age = Duration.between(made, Instant.now());
    if (age.toDays() >= 2) {
      return age.toDays() + " days";
    }
    return age.toHours() >= 1 ? age.toHours() + " h" : Math.max(0, age.toMinutes()) + " min";
  }
}
