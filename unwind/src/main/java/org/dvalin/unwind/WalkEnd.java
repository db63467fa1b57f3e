package org.dvalin.unwind;

import java.util.Locale;

/** Why a walk ended. After any reason but the first, the outer frames of the stack are missing. */
public enum WalkEnd {
    /** The last frame is the outermost: its rules specify so, or its return address is 0. */
    ROOT_REACHED,
    /** The return address is in memory that was not saved, as when a profiler copied too little of the stack. */
    UNREADABLE_MEMORY,
    /** The caller's stack pointer would not be above this frame's, so the stack or its rules are corrupt. */
    NO_PROGRESS,
    /** No rule locates the caller, or the return address is not in any module. */
    NO_INFORMATION,
    /** The last frame has no unwind entry, in a Windows module that is known to have non-leaf functions without one. */
    DISTRUSTED_MODULE,
    /** The trace is full. */
    DEPTH_LIMIT;

    /** Returns the reason as lowercase text, such as {@code root reached}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
