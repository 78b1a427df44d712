package dev.ingot.check;

import dev.ingot.system.Text;
import dev.ingot.yaml.ScalarSchema;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A check that needs a minimum number of one vendor's cards. Its judge blames the image when a tool
 * finds too few; {@link Cards} shifts the blame to the host if the machine really has too few.
 */
public interface CardCheck extends Check {
  Keys<Integer> COUNT =
      Keys.withDefault(
          "count",
          ScalarSchema.number(1, 1024),
          1,
          "The minimum number of cards. Defaults to 1, or in a check to the accelerator's count.");

  Accelerator cards();

  /**
   * The count key for one vendor. It takes a supplier, as the Vendor is still being constructed.
   */
  static Keys<Accelerator> countOf(Supplier<Vendor> vendor) {
    return Keys.of(count -> new Accelerator(vendor.get(), count), COUNT);
  }

  /** A hardware check whose only key is the count. */
  static CheckType type(
      String name, Supplier<Vendor> vendor, Function<Accelerator, Check> constructor) {
    return CheckType.of(name, Stage.HARDWARE, Keys.of(constructor, countOf(vendor)));
  }

  /** Runs a script from this check's resource directory in the image, with access to the cards. */
  default Probe probeWith(String script, String... arguments) {
    return Probe.inImage(Probe.script(getClass(), script, List.of(arguments))).using(cards());
  }

  /** The vendor's tool is missing or crashed, so nothing is known about the cards. */
  default Finding cannotRun(String tool, Output output) {
    return Finding.error("cannot run %s: %s", tool, output.errorLine());
  }

  /** The failure for a tool that lists fewer cards than the check needs. */
  default Finding tooFew(String tool, int found, String detail) {
    return Finding.fail(
        "%s lists %s (expected %d)%s",
        tool, cards().vendor().count(found), cards().count(), detail);
  }

  /** Such as "2 Gaudi cards: 2 x HL-225". */
  default String describe(List<String> models) {
    return cards().vendor().count(models.size()) + ": " + Text.countEach(models);
  }
}
