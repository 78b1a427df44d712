/** Lists the software in an image, for policies, SBOMs and lock files. */
@NullMarked
package dev.ingot.check.inventory;

import org.jspecify.annotations.NullMarked;
