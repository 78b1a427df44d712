/** The client for container registries, including authentication. */
@NullMarked
package dev.ingot.oci.registry;

import org.jspecify.annotations.NullMarked;
