/** What changed between two images. */
@NullMarked
package dev.ingot.publish.diff;

import org.jspecify.annotations.NullMarked;
