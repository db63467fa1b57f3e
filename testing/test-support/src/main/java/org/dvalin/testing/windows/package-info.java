/** Builds, runs and reads Windows programs on Linux, with LLVM, MinGW and Wine. */
@NullMarked
package org.dvalin.testing.windows;

import org.jspecify.annotations.NullMarked;
