/** Reads CA certificates, and knows where distributions and tools keep them. */
@NullMarked
package dev.ingot.trust;

import org.jspecify.annotations.NullMarked;
