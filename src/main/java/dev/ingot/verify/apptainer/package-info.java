/** Runs container images with Apptainer, on machines that have no other engine. */
@NullMarked
package dev.ingot.verify.apptainer;

import org.jspecify.annotations.NullMarked;
