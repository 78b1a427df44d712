/** Adds the finish to a stored image as one layer, without an engine. */
@NullMarked
package dev.ingot.builder.overlay;

import org.jspecify.annotations.NullMarked;
