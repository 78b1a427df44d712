/** Compresses layers, and indexes the files in them. */
@NullMarked
package dev.ingot.oci.layer;

import org.jspecify.annotations.NullMarked;
