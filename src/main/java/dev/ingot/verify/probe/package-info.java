/** Runs probe scripts in a shell, and separates their output. */
@NullMarked
package dev.ingot.verify.probe;

import org.jspecify.annotations.NullMarked;
