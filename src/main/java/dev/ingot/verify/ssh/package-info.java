/** The target {@code ssh://}. */
@NullMarked
package dev.ingot.verify.ssh;

import org.jspecify.annotations.NullMarked;
