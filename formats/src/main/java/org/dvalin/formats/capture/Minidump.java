package org.dvalin.formats.capture;

/** Constants of Microsoft's {@code minidumpapiset.h} and {@code winnt.h}, with their original names. */
public final class Minidump {
    private Minidump() {}

    public static final int MINIDUMP_SIGNATURE = 0x504d444d;

    // Streams
    public static final int ThreadListStream = 3;
    public static final int ModuleListStream = 4;
    public static final int MemoryListStream = 5;
    public static final int ExceptionStream = 6;
    public static final int SystemInfoStream = 7;
    public static final int Memory64ListStream = 9;
    public static final int ThreadNamesStream = 24;

    public static final int PROCESSOR_ARCHITECTURE_AMD64 = 9;
    public static final int VER_PLATFORM_WIN32_NT = 2;

    // ContextFlags of a CONTEXT, without the architecture bit
    public static final int CONTEXT_CONTROL = 1;
    public static final int CONTEXT_INTEGER = 2;
}
