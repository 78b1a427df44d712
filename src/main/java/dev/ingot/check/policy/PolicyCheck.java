package dev.ingot.check.policy;

import dev.ingot.check.Check;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.inventory.Inventory;
import dev.ingot.system.Failure;
import dev.ingot.yaml.Key;
import dev.ingot.yaml.RecordSchema;

/** Nothing in the image may be denied by its policy, unless it is allowed with a reason. */
public record PolicyCheck(Policy policy) implements Check {

  public static final CheckType TYPE =
      new CheckType(
          "policy",
          Stage.IMAGE,
          RecordSchema.<Check>of(
                  Policy.SCHEMA.keys(),
                  values -> new PolicyCheck(Policy.SCHEMA.reader().apply(values)))
              .needingAnyOf(Policy.RULES.toArray(Key<?>[]::new)));

  @Override
  public Probe probe() {
    return Inventory.probe(policy.paths());
  }

  @Override
  public Finding judge(Evidence evidence) {
    Inventory inventory;
    try {
      inventory = Inventory.read(evidence.image());
    } catch (Failure e) {
      return Finding.error("%s", e.getMessage())
          .quoting(e.getMessage())
          .remedy(
              "The check needs find, grep and sed in the image, and on a booted machine --sudo.");
    }
    Audit audit = new Audit(policy, inventory);
    return verdict(audit, inventory).quoting(audit.evidence());
  }

  private Finding verdict(Audit audit, Inventory inventory) {
    if (!audit.denied().isEmpty()) {
      return Finding.fail("denied: %s%s", Audit.some(audit.denied()), audit.exceptions())
          .remedy(
              "Take it out of the image or its base, or list it under \"policy.allow\" with a reason.");
    }
    if (policy.concernsPackages() && !inventory.knowsSystemPackages()) {
      return Finding.error("the image has no list of system packages that dpkg, rpm or apk knows");
    }
    if (!audit.doubtful().isEmpty()) {
      return Finding.warn(
              "no licence is declared by %s%s", Audit.some(audit.doubtful()), audit.exceptions())
          .remedy("Look each up and list it under \"policy.allow\", or set \"unknownLicense\".");
    }
    return Finding.pass("%s%s", audit.scope(), audit.exceptions());
  }
}
