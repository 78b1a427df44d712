/** Image stores: the common interface, OCI layouts, and copying between stores. */
@NullMarked
package dev.ingot.oci.store;

import org.jspecify.annotations.NullMarked;
