/** Inputs and oracles for the recovery of debug info from runtime metadata. */
@NullMarked
package org.dvalin.testing.recovery;

import org.jspecify.annotations.NullMarked;
