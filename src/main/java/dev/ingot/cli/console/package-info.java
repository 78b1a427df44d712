/** Output to a terminal or a CI log. */
@NullMarked
package dev.ingot.cli.console;

import org.jspecify.annotations.NullMarked;
