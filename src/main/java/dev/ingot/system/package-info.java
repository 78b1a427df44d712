/** What every package needs from the operating system: processes, files, clean-up and errors. */
@NullMarked
package dev.ingot.system;

import org.jspecify.annotations.NullMarked;
