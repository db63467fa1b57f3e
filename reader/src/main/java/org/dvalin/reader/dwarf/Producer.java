package org.dvalin.reader.dwarf;

import org.dvalin.formats.dwarf.Dwarf;
import org.dvalin.formats.elf.ElfFile;

/** The tool that wrote a unit. */
public enum Producer {
    /** GraalVM Native Image, whose units have {@code DW_LANG_Java} and no {@code DW_AT_producer}. */
    GRAALVM,
    DVALIN,
    /** dvalin, without class layouts and variables. */
    DVALIN_LINES_ONLY,
    OTHER;

    // GraalVM numbers xmm16 to xmm31 from 60, and the x86-64 psABI (3.6.2) from 67.
    private static final int GRAALVM_XMM16 = 60;
    private static final int ABI_XMM16 = 67;
    private static final int UPPER_XMM_COUNT = 16;

    /** Identifies the producer of the unit whose root DIE is {@code root}. */
    public static Producer of(UnitRoot root) {
        String name = root.producer();
        if (name == null) {
            return root.language() == Dwarf.DW_LANG_Java ? GRAALVM : OTHER;
        }
        return switch (name) {
            case Dwarf.PRODUCER, Dwarf.PRODUCER + Dwarf.REVISION -> DVALIN;
            case Dwarf.LINES_ONLY_PRODUCER, Dwarf.LINES_ONLY_PRODUCER + Dwarf.REVISION -> DVALIN_LINES_ONLY;
            default -> OTHER;
        };
    }

    /** Whether a dvalin that copied GraalVM's variable locations and statements unchecked wrote the unit. */
    public static boolean isFirstRevision(UnitRoot root) {
        return Dwarf.PRODUCER.equals(root.producer()) || Dwarf.LINES_ONLY_PRODUCER.equals(root.producer());
    }

    /** Whether GraalVM compiled {@code binary}, judged by its image heap section so that no unit is read. */
    public static boolean isGraalVmImage(ElfFile binary) {
        return binary.findSection(".svm_heap") != null;
    }

    /** Whether the unit describes Java code, which {@code rewrite} imports into the model. */
    public boolean isJava() {
        return this != OTHER;
    }

    public boolean isDvalin() {
        return this == DVALIN || this == DVALIN_LINES_ONLY;
    }

    /** Converts a DWARF register {@code number} of this producer to the numbering of the architecture's ABI. */
    public long toAbiRegister(long number, boolean isX64) {
        boolean isUpperXmm = number >= GRAALVM_XMM16 && number < GRAALVM_XMM16 + UPPER_XMM_COUNT;
        return this == GRAALVM && isX64 && isUpperXmm ? number - GRAALVM_XMM16 + ABI_XMM16 : number;
    }
}
