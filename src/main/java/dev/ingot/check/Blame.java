package dev.ingot.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.ingot.system.Text;

/** What caused a failure. Only failures caused by the image block publishing. */
public enum Blame {
  IMAGE,
  HOST;

  @JsonValue
  @Override
  public String toString() {
    return Text.enumName(this);
  }
}
