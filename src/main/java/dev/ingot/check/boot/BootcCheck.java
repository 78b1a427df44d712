package dev.ingot.check.boot;

import static java.util.stream.Collectors.joining;

import dev.ingot.check.Check;
import dev.ingot.check.CheckContext;
import dev.ingot.check.CheckType;
import dev.ingot.check.Evidence;
import dev.ingot.check.Finding;
import dev.ingot.check.Keys;
import dev.ingot.check.Output;
import dev.ingot.check.Probe;
import dev.ingot.check.Stage;
import dev.ingot.check.Status;
import dev.ingot.system.Resources;
import dev.ingot.system.Text;
import dev.ingot.yaml.ListSchema;
import dev.ingot.yaml.ScalarSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** bootc must be able to install the image, boot it and upgrade all of it. */
public record BootcCheck(
    List<String> units, List<String> allowedInVar, List<String> allowedShared, boolean labelled)
    implements Check {
  public static final String LABEL = "containers.bootc";

  public static final CheckType TYPE =
      CheckType.of(
          "bootc",
          Stage.IMAGE,
          Keys.of(
              (units, inVar, shared) -> new BootcCheck(units, inVar, shared, false),
              Keys.list(
                  "units",
                  BootNames.UNITS,
                  "Units that must exist, besides the enabled ones. Defaults to the profile's."),
              Keys.list(
                  "allowInVar",
                  ListSchema.of(ScalarSchema.matching("/var/.+", "a file or directory under /var"))
                      .distinct(),
                  "Paths under /var that are meant to be installed once and never upgraded."),
              Keys.list(
                  "allowShared",
                  ListSchema.of(ScalarSchema.ABSOLUTE_PATH).distinct(),
                  "Host keys and IDs, or their directories, that every machine is meant to share.")));

  private static final List<String> DIRECTORIES =
      List.of("/boot", "/dev", "/proc", "/run", "/sys", "/sysroot", "/tmp", "/var");
  private static final String OSTREE_LINK = "-> sysroot/ostree";
  private static final String ONE_KERNEL =
      "Keep exactly one kernel, as /usr/lib/modules/VERSION/vmlinuz.";
  private static final String REBUILD =
      "Regenerate it: dracut --no-hostonly --kver VERSION /usr/lib/modules/VERSION/initramfs.img.";
  private static final String LAYOUT = "Start from a bootc base, and leave its layout as it is.";

  @Override
  public Check withContext(CheckContext context) {
    Map<String, String> labels = context.labels();
    return new BootcCheck(
        units,
        allowedInVar,
        allowedShared,
        labels.containsKey(LABEL) || labels.containsKey("ostree.bootable"));
  }

  @Override
  public Probe probe() {
    String functions = String.join("", BootChecks.contentFunctions().values());
    return Probe.inImage(functions + BootChecks.withKernels("bootc.sh", units))
        .with(Probe.Option.BEFORE_BOOT);
  }

  @Override
  public Finding judge(Evidence evidence) {
    Output output = evidence.image();
    if (!output.has("end") || output.has("unreadable")) {
      return Finding.error("cannot look through the image: %s", output.errorLine());
    }
    Faults faults = new Faults();
    if (!labelled) {
      faults.add(
          "the label " + LABEL + " is missing",
          "Build with \"kind: bootc\", which sets the label.");
    }
    kernel(output, faults);
    layout(output, faults);
    for (KargsFile file : KargsFile.allIn(output)) {
      file.fault()
          .ifPresent(fault -> faults.add(fault, "Write kernel arguments under \"kernel.args\"."));
    }
    checkIdentity(output, faults);
    checkVar(output, faults);
    List<String> absent = output.column("no-unit").stream().distinct().toList();
    if (!absent.isEmpty()) {
      faults.add(
          "enabled, but no such unit: " + String.join(", ", absent),
          "Install the unit, or do not enable it.");
    }
    List<String> lint = output.column("lint");
    if (output.column("lint-status").stream().anyMatch(status -> !status.equals("0"))) {
      List<String> errors =
          lint.stream()
              .filter(line -> !line.matches("(Checks \\w+|Warnings|Lint warning): .*"))
              .toList();
      faults.add(
          "bootc container lint failed: " + String.join(" ", errors),
          "Run bootc container lint in the image.");
    }
    // The console shows the end of the evidence, so the warnings themselves go last.
    String quote =
        lint.isEmpty()
            ? kernels(output)
            : lint.stream()
                .sorted(Comparator.comparing(line -> line.startsWith("Lint warning: ")))
                .collect(joining("\n"));
    Finding finding = faults.finding().orElseGet(() -> lintResult(output, lint).quoting(quote));
    return IneffectiveFiles.in(output)
        .filter(warning -> finding.status().passed())
        .map(warning -> finding.status() == Status.PASS ? warning : both(warning, finding))
        .orElse(finding);
  }

  private static Finding both(Finding first, Finding second) {
    return Finding.warn("%s; %s", first.summary(), second.summary())
        .remedy((first.remedy() + " " + second.remedy()).strip())
        .quoting(first.quote() + "\n" + second.quote());
  }

  private void checkIdentity(Output output, Faults faults) {
    List<String> shared =
        output.column("identity").stream()
            .filter(file -> allowedShared.stream().noneMatch(top -> isUnder(top, file)))
            .toList();
    if (!shared.isEmpty()) {
      faults.add(
          "every machine would share " + Text.firstFew(shared, 6),
          "Leave host keys and IDs out of the image, or list them under \"allowShared\".");
    }
  }

  private static Finding lintResult(Output output, List<String> lint) {
    if (output.has("lacks")) {
      return Finding.error(
          "cannot look into the initramfs: the image lacks %s", output.column("lacks").get(0));
    }
    String found = "kernel " + kernels(output) + " with its initramfs, in bootc's layout";
    if (output.column("booted").contains("hidden")) {
      return Finding.warn("%s; but this machine does not show what the image has in /var", found)
          .remedy("Verify it --on container too.");
    }
    if (!output.has("program")) {
      return Finding.pass("%s; no lint, as the image has no bootc program", found);
    }
    if (output.has("booted")) {
      return Finding.pass("%s; no lint, which runs only in a container", found);
    }
    if (lint.stream().noneMatch(line -> line.startsWith("Checks passed"))) {
      return Finding.error("bootc container lint did not say that its checks passed");
    }
    List<String> warnings =
        lint.stream()
            .filter(line -> line.startsWith("Lint warning: "))
            .map(line -> line.split(": ?", 3)[1])
            .toList();
    return warnings.isEmpty()
        ? Finding.pass("%s; bootc container lint passed", found)
        : Finding.warn("%s; bootc container lint warns of %s", found, String.join(", ", warnings));
  }

  private static String kernels(Output output) {
    return output.rows("kernel", 2).stream().map(row -> row.get(0)).collect(joining(", "));
  }

  private static void kernel(Output output, Faults faults) {
    List<List<String>> kernels = output.rows("kernel", 2);
    if (kernels.size() != 1) {
      faults.add(
          kernels.isEmpty()
              ? "no kernel in /usr/lib/modules"
              : "%d kernels, not one: %s".formatted(kernels.size(), kernels(output)),
          ONE_KERNEL);
      return;
    }
    String version = kernels.get(0).get(0);
    switch (kernels.get(0).get(1)) {
      case "ok" -> {}
      case "misplaced" ->
          faults.add("no kernel in /usr/lib/modules: " + version + " is only in /boot", ONE_KERNEL);
      default ->
          faults.add(
              "/usr/lib/modules/%s/vmlinuz is not the kernel %<s".formatted(version), ONE_KERNEL);
    }
    if (!output.has("lacks")) {
      initramfsFault(output, version)
          .ifPresent(fault -> faults.add("the initramfs " + fault, REBUILD));
    }
  }

  private static Optional<String> initramfsFault(Output output, String version) {
    List<String> facts = output.column("initramfs");
    List<String> madeFor = output.column("initramfs-for");
    if (facts.contains("missing")) {
      return Optional.of("/usr/lib/modules/" + version + "/initramfs.img is missing or empty");
    }
    if (facts.contains("damaged")) {
      return Optional.of("is damaged or truncated");
    }
    if (!facts.contains("init")) {
      return Optional.of("has no /init");
    }
    if (!madeFor.contains(version)) {
      return Optional.of(
          madeFor.isEmpty() ? "contains no modules" : "was made for the kernel " + madeFor.get(0));
    }
    return facts.contains("mounter") || !output.has("program")
        ? Optional.empty()
        : Optional.of("cannot mount a deployment: it lacks dracut's module ostree");
  }

  private static void layout(Output output, Faults faults) {
    Map<String, String> paths = new HashMap<>();
    output.rows("path", 2).forEach(row -> paths.put(row.get(0), row.get(1)));
    for (String directory : DIRECTORIES) {
      if (!"directory".equals(paths.get(directory))) {
        faults.add(
            directory + (paths.containsKey(directory) ? " is not a real directory" : " is missing"),
            LAYOUT);
      }
    }
    if (!OSTREE_LINK.equals(paths.get("/ostree"))) {
      faults.add("/ostree is not a link to sysroot/ostree", LAYOUT);
    }
    if (!paths.getOrDefault("/var/run", "->").startsWith("->")) {
      faults.add("/var/run is not a link", LAYOUT);
    }
    if (paths.containsKey("/usr/etc") && !output.has("booted")) {
      faults.add("/usr/etc exists, which is reserved for bootc", LAYOUT);
    }
    if (!paths.containsKey("/sbin/init")) {
      faults.add("/sbin/init is missing", LAYOUT);
    }
  }

  /** bootc copies the image's /var only at installation, so files there are never upgraded. */
  private void checkVar(Output output, Faults faults) {
    List<String> accepted = new ArrayList<>(allowedInVar);
    Resources.text(BootcCheck.class, "var-bookkeeping.txt")
        .lines()
        .filter(line -> line.startsWith("/"))
        .forEach(accepted::add);
    List<String> payload =
        output.column("var").stream()
            .filter(file -> accepted.stream().noneMatch(top -> isUnder(top, file)))
            .sorted()
            .toList();
    if (payload.isEmpty()) {
      return;
    }
    String links =
        output.rows("link", 2).stream()
            .filter(link -> payload.stream().anyMatch(file -> isUnder(link.get(1), file)))
            .map(link -> " (%s is a link to %s)".formatted(link.get(0), link.get(1)))
            .distinct()
            .collect(joining());
    faults.add(
        "in /var, and so never upgraded: " + Text.firstFew(payload, 3) + links,
        "Put programs and data under /usr, or list files that are only initial state under \"allowInVar\".");
  }

  private static boolean isUnder(String top, String file) {
    return file.equals(top) || file.startsWith(top.endsWith("/") ? top : top + "/");
  }
}
