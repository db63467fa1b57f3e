package org.dvalin.unwind.symbols;

import org.dvalin.reader.names.FunctionName;
import org.jspecify.annotations.Nullable;

/**
 * One function of the inline stack at an address, and its source position.
 *
 * @param function {@link FunctionName#UNKNOWN} if only the line is known
 * @param file the path that the compiler recorded, or null
 * @param line 1-based, or 0 if it is unknown
 * @param column 1-based, or 0 if it is unknown
 * @param inlined whether this function is inlined into the next frame's
 */
public record SourceFrame(FunctionName function, @Nullable String file, int line, int column, boolean inlined) {}
