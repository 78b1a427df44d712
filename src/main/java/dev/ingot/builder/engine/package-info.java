/** Runs a Containerfile in Podman or Docker, and explains its failures. */
@NullMarked
package dev.ingot.builder.engine;

import org.jspecify.annotations.NullMarked;
