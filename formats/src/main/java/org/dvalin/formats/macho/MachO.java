package org.dvalin.formats.macho;

/** Constants of Apple's {@code mach-o/loader.h}, {@code fat.h}, {@code nlist.h} and {@code fixup-chains.h}. */
public final class MachO {
    private MachO() {}

    // Magic numbers. The universal header is big-endian.
    public static final int MH_MAGIC_64 = 0xfeedfacf;
    public static final int FAT_MAGIC = 0xcafebabe;
    public static final int FAT_MAGIC_64 = 0xcafebabf;

    // CPU types
    public static final int CPU_TYPE_X86_64 = 0x01000007;
    public static final int CPU_TYPE_ARM64 = 0x0100000c;

    // File types
    public static final int MH_OBJECT = 0x1;
    public static final int MH_DSYM = 0xa;

    // Load commands
    public static final int LC_SYMTAB = 0x2;
    public static final int LC_DYSYMTAB = 0xb;
    public static final int LC_SEGMENT_64 = 0x19;
    public static final int LC_UUID = 0x1b;
    public static final int LC_VERSION_MIN_MACOSX = 0x24;
    public static final int LC_DATA_IN_CODE = 0x29;
    public static final int LC_LINKER_OPTION = 0x2d;
    public static final int LC_LINKER_OPTIMIZATION_HINT = 0x2e;
    public static final int LC_BUILD_VERSION = 0x32;
    public static final int LC_DYLD_CHAINED_FIXUPS = 0x80000034;

    // Segment protections and section flags
    public static final int VM_PROT_READ = 0x1;
    public static final int VM_PROT_EXECUTE = 0x4;
    public static final int SECTION_TYPE = 0xff;
    public static final int S_ZEROFILL = 0x1;
    public static final int S_GB_ZEROFILL = 0xc;
    public static final int S_THREAD_LOCAL_ZEROFILL = 0x12;
    public static final int S_ATTR_SOME_INSTRUCTIONS = 0x400;
    public static final int S_ATTR_PURE_INSTRUCTIONS = 0x80000000;

    // Symbol types
    public static final int N_STAB = 0xe0;
    public static final int N_TYPE = 0x0e;
    public static final int N_EXT = 0x01;
    public static final int N_SECT = 0x0e;

    // Chained fixups
    public static final int DYLD_CHAINED_PTR_64 = 2;
    public static final int DYLD_CHAINED_PTR_64_OFFSET = 6;
    public static final int DYLD_CHAINED_PTR_START_NONE = 0xffff;

    public static final String DWARF_SEGMENT = "__DWARF";

    /** Returns the name of the ELF section {@code elfName} in Mach-O, where it has at most 16 bytes. */
    public static String toSectionName(String elfName) {
        return "__" + elfName.substring(1, Math.min(elfName.length(), 15));
    }
}
