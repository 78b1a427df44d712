/** Software bills of materials, in CycloneDX. */
@NullMarked
package dev.ingot.publish.sbom;

import org.jspecify.annotations.NullMarked;
