/** Mutates small inputs and checks how each command handles them. {@code scripts/fuzz} drives this with Jazzer. */
@NullMarked
package org.dvalin.fuzz;

import org.jspecify.annotations.NullMarked;
