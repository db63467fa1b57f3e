package org.dvalin.unwind.pdb;

import org.jspecify.annotations.Nullable;

/**
 * One function of an inline stack.
 *
 * @param line 0 if it is unknown
 */
public record PdbFrame(String function, @Nullable String file, int line, boolean inlined) {}
