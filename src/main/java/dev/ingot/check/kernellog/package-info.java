/** Checks the kernel log against rules, which are kept in YAML files. */
@NullMarked
package dev.ingot.check.kernellog;

import org.jspecify.annotations.NullMarked;
