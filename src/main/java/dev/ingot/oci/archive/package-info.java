/** Reads and writes the tar archives of {@code docker save} and {@code docker load}. */
@NullMarked
package dev.ingot.oci.archive;

import org.jspecify.annotations.NullMarked;
