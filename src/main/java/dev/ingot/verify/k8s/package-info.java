/** The target {@code k8s://}. */
@NullMarked
package dev.ingot.verify.k8s;

import org.jspecify.annotations.NullMarked;
