/** The results of a verification. */
@NullMarked
package dev.ingot.report;

import org.jspecify.annotations.NullMarked;
