package org.dvalin.unwind;

/** Unwinds the stack of a stopped thread. A walker caches information about addresses and is not thread-safe. */
public sealed interface Walker permits DwarfWalker, WindowsWalker {
    /**
     * Walks one stack. It terminates and does not throw, whatever the registers, memory and tables contain.
     *
     * @param space the code mappings; every frame but the innermost is in one of its modules
     * @param registers the registers of the innermost frame
     * @param memory the thread's stack memory
     * @param trace overwritten with the frames
     * @return the reason that the walk ended
     */
    WalkEnd walk(AddressSpace space, Registers registers, Memory memory, StackTrace trace);
}
