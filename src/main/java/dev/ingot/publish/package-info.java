/** Copies an image and its attachments to a release location. */
@NullMarked
package dev.ingot.publish;

import org.jspecify.annotations.NullMarked;
