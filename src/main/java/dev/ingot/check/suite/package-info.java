/** The checks of one image: the known types, their validation, and the label that stores them. */
@NullMarked
package dev.ingot.check.suite;

import org.jspecify.annotations.NullMarked;
