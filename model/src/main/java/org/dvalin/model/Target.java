package org.dvalin.model;

/** The operating system and architecture that a program was compiled for. */
public enum Target {
    LINUX_X86_64(Architecture.X86_64),
    LINUX_AARCH64(Architecture.AARCH64),
    WINDOWS_X86_64(Architecture.X86_64),
    MACOS_X86_64(Architecture.X86_64),
    MACOS_AARCH64(Architecture.AARCH64);

    private final Architecture architecture;

    Target(Architecture architecture) {
        this.architecture = architecture;
    }

    /**
     * Returns the architecture.
     *
     * @return the instruction set architecture of this target
     */
    public Architecture architecture() {
        return architecture;
    }
}
