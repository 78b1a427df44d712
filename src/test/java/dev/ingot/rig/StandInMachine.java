package dev.ingot.rig;

import dev.ingot.system.Resources;
import java.nio.file.Path;
import java.util.List;

/**
 * This machine with accelerators that it lacks: a PCI bus, sysfs classes and device nodes of a
 * test's making, seen only in a mount namespace. Each node is a twin of /dev/null.
 */
public final class StandInMachine {
  private static final String ENTER = Resources.text(StandInMachine.class, "stand-in-machine.sh");

  private final Path root;

  public StandInMachine(Path directory) {
    Tools.require("unshare", "nsenter", "mknod");
    Tools.requireThat(System.getProperty("user.name").equals("root"), "root, to make device nodes");
    root = directory.resolve("machine");
    Shell.output("mkdir", "-p", root + "/dev", root + "/sys/class", root + "/sys/bus/pci/devices");
  }

  /** Adds a PCI function. Ids are hexadecimal without 0x, and an empty driver is none. */
  public StandInMachine pci(
      String address, String vendor, String device, String pciClass, String driver) {
    String directory = "/sys/bus/pci/devices/" + address;
    file(directory + "/vendor", "0x" + vendor + "\n");
    file(directory + "/device", "0x" + device + "\n");
    file(directory + "/class", "0x" + pciClass + "\n");
    if (!driver.isEmpty()) {
      Shell.output("ln", "-sfn", "../../drivers/" + driver, root + directory + "/driver");
    }
    return this;
  }

  /** Adds a node that only root and this group may use. */
  public StandInMachine node(String path, int group) {
    String script = "mkdir -p \"${1%/*}\" && mknod -m 660 \"$1\" c 1 3 && chgrp \"$2\" \"$1\"";
    Shell.output("sh", "-c", script, "node", root + path, String.valueOf(group));
    return this;
  }

  /** Adds a render node that sysfs ascribes to a vendor. */
  public StandInMachine renderNode(int minor, String vendor, int group) {
    file("/sys/class/drm/renderD" + minor + "/device/vendor", "0x" + vendor + "\n");
    return node("/dev/dri/renderD" + minor, group);
  }

  /** Adds a file under /sys/class, /sys/bus/pci/devices or /sys/module. */
  public StandInMachine file(String path, String text) {
    Fixtures.write(Path.of(root + path), text);
    return this;
  }

  /** The words that run a command on this machine. */
  public List<String> prefix() {
    return List.of("unshare", "--mount", "sh", "-c", ENTER, "enter", root.toString());
  }

  /** The same user on this machine, whose kernel log is calm and whose tools are in bin/. */
  public Ingot running(Ingot ingot) {
    Path bin = root.resolveSibling("bin");
    Fixtures.script(bin.resolve("dmesg"), "echo '[0.0] Linux version 6.8'");
    return ingot.with("PATH", bin + ":" + System.getenv("PATH")).through(prefix());
  }

  /** Shows the nodes to an engine's daemon too, if it has one. */
  public StandInMachine sharedWith(EngineRig engine) {
    engine
        .daemon()
        .ifPresent(
            pid ->
                Shell.output(
                    "nsenter",
                    "--mount",
                    "--target=" + pid,
                    "sh",
                    "-c",
                    ENTER,
                    "enter",
                    root.toString()));
    return this;
  }
}
