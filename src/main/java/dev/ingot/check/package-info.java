/** The check API. A check has a probe, which collects evidence, and a judge, which reads it. */
@NullMarked
package dev.ingot.check;

import org.jspecify.annotations.NullMarked;
