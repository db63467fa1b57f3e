/** The goal {@code dvalin:rewrite}. Maven loads plugins from a class path, so there is no module descriptor. */
@NullMarked
package org.dvalin.maven;

import org.jspecify.annotations.NullMarked;
