/** Checks of bootable images and of the machines that boot them. */
@NullMarked
package dev.ingot.check.boot;

import org.jspecify.annotations.NullMarked;
