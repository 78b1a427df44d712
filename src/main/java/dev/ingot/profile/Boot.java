package dev.ingot.profile;

import dev.ingot.check.inventory.PackageSpec;
import dev.ingot.yaml.Located;
import dev.ingot.yaml.SourceLocation;
import java.util.List;
import java.util.Map;

/**
 * What only a bootable image has.
 *
 * @param kernelPackages make a base that has no kernel bootable
 * @param dkms the packages that hold modules' sources
 * @param options by module
 * @param units to enable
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
