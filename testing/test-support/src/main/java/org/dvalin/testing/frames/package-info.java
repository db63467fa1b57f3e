/** Validates an image's unwind data with third-party tools. */
@NullMarked
package org.dvalin.testing.frames;

import org.jspecify.annotations.NullMarked;
