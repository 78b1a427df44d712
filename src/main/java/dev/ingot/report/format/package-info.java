/** Writes a report for the console, or as JSON, JUnit XML, Markdown or HTML. */
@NullMarked
package dev.ingot.report.format;

import org.jspecify.annotations.NullMarked;
