package org.dvalin.unwind.stacks;

import org.dvalin.reader.names.FunctionName;
import org.dvalin.unwind.symbols.SourceFrame;
import org.jspecify.annotations.Nullable;

/**
 * One function of a stack. A function and the functions inlined into it each have a frame, with the same address.
 *
 * @param address the runtime return address, or the next instruction of an interrupted frame
 * @param binary the name of the file that contains the code, or a bracketed label such as {@code [kernel]}
 * @param offset the corresponding address in that file
 * @param source the function and line, or null if they are unknown
 * @param guessed whether it was found without tables, so that frames may be missing before it
 */
public record Frame(
        long address, String binary, long offset, @Nullable SourceFrame source, boolean guessed) {

    /** The {@link #binary} of a frame in the kernel. */
    public static final String KERNEL = "[kernel]";

    /**
     * Returns the display name.
     *
     * @return the function without its parameters or, if that is unknown, the binary in brackets
     */
    public String name() {
        if (source != null && !source.function().equals(FunctionName.UNKNOWN)) {
            // A symbol version, as in read@@GLIBC_2.2.5, is not part of the function's name.
            String name = source.function().qualified();
            int version = name.indexOf('@');
            return version > 0 && !name.startsWith("?") ? name.substring(0, version) : name;
        }
        return binary.startsWith("[") ? binary : "[" + binary + "]";
    }

    /**
     * Tests for an inlined frame.
     *
     * @return whether this function is inlined into the next frame's
     */
    public boolean isInlined() {
        return source != null && source.inlined();
    }
}
