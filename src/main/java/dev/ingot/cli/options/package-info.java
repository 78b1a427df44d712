/** Groups of options that several commands share. */
@NullMarked
package dev.ingot.cli.options;

import org.jspecify.annotations.NullMarked;
