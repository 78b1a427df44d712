/** Builds an image from a profile, and finds the base and any foundation that can be reused. */
@NullMarked
package dev.ingot.builder;

import org.jspecify.annotations.NullMarked;
