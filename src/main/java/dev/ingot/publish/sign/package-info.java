/** Signs images and results with cosign, and verifies signatures. */
@NullMarked
package dev.ingot.publish.sign;

import org.jspecify.annotations.NullMarked;
