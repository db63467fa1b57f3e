/** Compares the variables that gdb shows in an image with those of the same program on HotSpot. */
@NullMarked
package org.dvalin.testing.values;

import org.jspecify.annotations.NullMarked;
