package dev.ingot.profile;

import dev.ingot.check.inventory.PackageSpec;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.util.List;
import java.util.Map;

/**
 * The settings that only a bootable image has.
 *
 * @param kernelPackages the packages that make a base without a kernel bootable
 * @param dkms the packages that contain kernel module sources
 * @param options module options, by module name
 * @param units the systemd units to enable
 */
public record Boot(
    List<Located<PackageSpec>> kernelPackages,
    List<Located<PackageSpec>> dkms,
    List<String> load,
    List<String> block,
    Map<String, String> options,
    List<String> arguments,
    List<String> units,
    SourceLocation location) {}
