package dev.ingot.check.boot;

import dev.ingot.check.Blame;
import dev.ingot.check.Check;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The running kernel must have loaded some modules, and not others. */
public record LoadedCheck(List<String> names, List<String> blocked) implements Check {
  public static final CheckType TYPE =
      CheckType.of(
              "loaded",
              Stage.BOOT,
              Keys.of(
                  LoadedCheck::new,
                  Keys.list("names", Names.MODULES, "Must be loaded. Defaults to kernel.load."),
                  Keys.list(
                      "blocked", Names.MODULES, "Must not be loaded. Defaults to kernel.block.")))
          .needingAnyOf("names", "blocked");

  @Override
  public Probe probe() {
    List<String> arguments =
        Stream.of(List.of(BootChecks.IN_VM), names, blocked).flatMap(List::stream).toList();
    return Probe.inImage(Probe.script(LoadedCheck.class, "loaded.sh", arguments));
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output seen = evidence.image();
    List<List<String>> rows = seen.rows("module", 3);
    if (seen.exitCode() != 0 || rows.size() != names.size() + blocked.size()) {
      return Finding.error("cannot tell which modules are loaded: %s", seen.errorLine());
    }
    Faults faults = new Faults();
    List<String> loaded = new ArrayList<>();
    List<String> deviceless = new ArrayList<>();
    for (List<String> row : rows.subList(0, names.size())) {
      String module = row.get(0);
      String reason = row.get(2);
      if (row.get(1).equals("loaded")) {
        loaded.add(module);
      } else if (row.get(1).equals("namesake")) {
        faults.add(
            "the " + module + " that is loaded is the kernel's in-tree namesake",
            "Rebuild the initramfs, which holds the old one.");
      } else if (reason.endsWith(": No such device")) {
        // The kernel took the module and ran it. Some, such as nvidia, then leave if they find no
        // card.
        deviceless.add(module);
      } else {
        faults.add(
            module + " is not loaded" + (reason.isEmpty() ? "" : ": " + reason),
            "Name it under \"kernel.load\", and see the kernel log.");
      }
    }
    rows.subList(names.size(), rows.size()).stream()
        .filter(row -> !row.get(1).equals("absent"))
        .forEach(
            row ->
                faults.add(
                    row.get(0) + " is loaded, although it is blocked",
                    "Find what loads it by name, or depends on it."));
    return faults.finding().orElseGet(() -> faultless(seen, loaded, deviceless));
  }

  private Finding faultless(Output seen, List<String> loaded, List<String> deviceless) {
    if (!deviceless.isEmpty() && !seen.has("in")) {
      return Finding.fail("not loaded, for want of a device: %s", String.join(", ", deviceless))
          .blaming(Blame.HOST)
          .remedy("The check devices says whether a card is missing, or has another driver.");
    }
    List<String> parts = new ArrayList<>();
    BiConsumer<String, List<String>> say =
        (what, modules) -> {
          if (!modules.isEmpty()) {
            parts.add(what + ": " + String.join(", ", modules));
          }
        };
    say.accept("loaded", loaded);
    say.accept("started, but found no device in the VM", deviceless);
    say.accept("kept out", blocked);
    return Finding.pass("%s", String.join("; ", parts));
  }
}
