/** The target {@code vm}, which boots an image's own kernel in QEMU. */
@NullMarked
package dev.ingot.verify.vm;

import org.jspecify.annotations.NullMarked;
