/** Runs an image's checks on one or more targets, and collects the results. */
@NullMarked
package dev.ingot.verify;

import org.jspecify.annotations.NullMarked;
