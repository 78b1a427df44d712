/** The OCI data model: references, digests, manifests and image configs. */
@NullMarked
package dev.ingot.oci;

import org.jspecify.annotations.NullMarked;
