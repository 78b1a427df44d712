/** Writes a plan as a Containerfile and its build context. */
@NullMarked
package dev.ingot.builder.containerfile;

import org.jspecify.annotations.NullMarked;
