/**
 * A Native Image feature that writes an image's debug info instead of the builder's own emitter. The jar belongs on the
 * image's class path, so it has no module descriptor.
 */
@NullMarked
package org.dvalin.graal;

import org.jspecify.annotations.NullMarked;
