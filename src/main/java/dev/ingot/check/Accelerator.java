package dev.ingot.check;

import dev.ingot.check.vendor.Vendors;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.RecordSchema;
import java.util.List;

/**
 * Some cards of one vendor: what an image is for, or what a check needs.
 *
 * @param count the least number
 */
public record Accelerator(Vendor vendor, int count) {
  public static final Key<Vendor> VENDOR =
      Key.required(
          "vendor", Vendors.SCHEMA, "Whose cards. For a check, the accelerator's by default.");

  public static final RecordSchema<Accelerator> SCHEMA =
      RecordSchema.of(
          List.of(VENDOR, Cards.COUNT),
          values -> new Accelerator(values.require(VENDOR), Cards.count(values)));
}
