/** Checks that an image contains nothing that its policy denies. */
@NullMarked
package dev.ingot.check.policy;

import org.jspecify.annotations.NullMarked;
