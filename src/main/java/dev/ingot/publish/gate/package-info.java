/** Decides from stored results whether an image may be published. */
@NullMarked
package dev.ingot.publish.gate;

import org.jspecify.annotations.NullMarked;
