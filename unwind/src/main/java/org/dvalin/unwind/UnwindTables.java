package org.dvalin.unwind;

/** The unwind information of one binary. Tables are thread-safe and can be shared between processes. */
public sealed interface UnwindTables permits FrameTable, FunctionTable {}
