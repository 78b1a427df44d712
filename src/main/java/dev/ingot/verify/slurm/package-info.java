/** The target {@code slurm://}. */
@NullMarked
package dev.ingot.verify.slurm;

import org.jspecify.annotations.NullMarked;
