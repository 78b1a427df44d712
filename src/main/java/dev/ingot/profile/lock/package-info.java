/** Lock files, which record the versions that a profile's base and packages resolved to. */
@NullMarked
package dev.ingot.profile.lock;

import org.jspecify.annotations.NullMarked;
