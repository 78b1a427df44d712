/** Turns a profile into a plan: the foundation's steps and the finish's files and settings. */
@NullMarked
package dev.ingot.builder.plan;

import org.jspecify.annotations.NullMarked;
