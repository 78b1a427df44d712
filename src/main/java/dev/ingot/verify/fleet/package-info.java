/** What the SSH, Slurm and Kubernetes targets share: host lists and remote sessions. */
@NullMarked
package dev.ingot.verify.fleet;

import org.jspecify.annotations.NullMarked;
