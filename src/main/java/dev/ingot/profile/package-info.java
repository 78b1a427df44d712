/** Loads a profile from YAML: inheritance, variables, validation and implied checks. */
@NullMarked
package dev.ingot.profile;

import org.jspecify.annotations.NullMarked;
