/** The targets {@code container} and {@code host}, on this machine. */
@NullMarked
package dev.ingot.verify.local;

import org.jspecify.annotations.NullMarked;
