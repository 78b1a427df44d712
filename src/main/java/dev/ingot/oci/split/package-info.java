/** Splits what the steps of a build added into reproducible layers, by package. */
@NullMarked
package dev.ingot.oci.split;

import org.jspecify.annotations.NullMarked;
