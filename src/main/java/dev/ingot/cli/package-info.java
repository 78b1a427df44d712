/** One small class for each command. Only this package and those below it print or exit. */
@NullMarked
package dev.ingot.cli;

import org.jspecify.annotations.NullMarked;
