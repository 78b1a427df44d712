/** Podman and Docker: finding an engine, and using its images, builds and containers. */
@NullMarked
package dev.ingot.engine;

import org.jspecify.annotations.NullMarked;
