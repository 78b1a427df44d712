package dev.ingot.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.ingot.system.Text;

/** Whose fault a failure is. Only the image's faults shut the gate. */
public enum Blame {
  IMAGE,
  HOST;

  @JsonValue
  @Override
  public String toString() {
    return Text.enumName(this);
  }
}
