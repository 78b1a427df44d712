/** Reads YAML with source locations, and validates, merges and binds it with schemas. */
@NullMarked
package dev.ingot.yaml;

import org.jspecify.annotations.NullMarked;
