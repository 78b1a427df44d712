package dev.ingot.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.ingot.system.Text;

/** What a check needs in order to run: only the image, a booted system, or real cards. */
public enum Stage {
  /** The content is complete and consistent. Needs no device. */
  IMAGE,
  /** It boots, modules load and units start. */
  BOOT,
  /** The accelerator works. */
  HARDWARE;

  @JsonValue
  @Override
  public String toString() {
    return Text.enumName(this);
  }
}
