package dev.ingot.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.ingot.system.Text;

/** How far from the image's content a check looks. */
public enum Stage {
  /** The content is whole and consistent. Needs no device. */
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
