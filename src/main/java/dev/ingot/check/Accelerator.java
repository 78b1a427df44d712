package dev.ingot.check;

/** A minimum number of one vendor's cards: what an image is built for, or what a check needs. */
public record Accelerator(Vendor vendor, int count) {
  /** Such as "8 Gaudi cards". */
  public String describe() {
    return vendor.count(count);
  }
}
