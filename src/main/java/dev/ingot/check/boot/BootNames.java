package dev.ingot.check.boot;

import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.ScalarSchema;

/** The valid names of modules, units and kernel arguments. */
public final class BootNames {
  /** The kernel uses underscores in a module's name, even if its file name has dashes. */
  public static final ScalarSchema<String> MODULE =
      ScalarSchema.matching("\\w[\\w-]{0,63}", "a module's name, with no directory and no .ko")
          .normalised(name -> name.text().replace('-', '_'));

  public static final ListSchema<String> MODULES = ListSchema.of(MODULE).distinct();

  public static final ListSchema<String> UNITS =
      ListSchema.of(
              ScalarSchema.matching(
                  "\\w[\\w:.\\\\-]{0,100}(@[\\w:.\\\\-]{1,100})?\\.(service|socket|timer|path|mount|automount|swap|target)",
                  "a unit's whole name, such as sshd.service or getty@tty2.service"))
          .distinct();

  public static final ListSchema<String> KERNEL_ARGUMENTS =
      ListSchema.of(
              ScalarSchema.matching(
                  "\\w[!#-~]*(\"[ !#-~]*\")?",
                  "one argument for each item, such as iommu=pt or name=\"a b\""))
          .distinct();

  private BootNames() {}
}
