package org.dvalin.formats.pe;

/** Constants of Microsoft's PE/COFF specification and of x64 exception handling, with their original names. */
public final class Pe {
    private Pe() {}

    // Signatures and machines
    public static final int IMAGE_DOS_SIGNATURE = 0x5a4d;
    public static final int IMAGE_NT_SIGNATURE = 0x4550;
    public static final int IMAGE_NT_OPTIONAL_HDR64_MAGIC = 0x20b;
    public static final int IMAGE_FILE_MACHINE_AMD64 = 0x8664;

    // File characteristics
    public static final int IMAGE_FILE_DEBUG_STRIPPED = 0x200;

    // Structure sizes
    public static final int IMAGE_SIZEOF_FILE_HEADER = 20;
    public static final int IMAGE_SIZEOF_SYMBOL = 18;
    public static final int IMAGE_SIZEOF_RELOCATION = 10;
    public static final int IMAGE_SIZEOF_SHORT_NAME = 8;

    // Data directories
    public static final int IMAGE_DIRECTORY_ENTRY_EXPORT = 0;
    public static final int IMAGE_DIRECTORY_ENTRY_EXCEPTION = 3;
    public static final int IMAGE_DIRECTORY_ENTRY_SECURITY = 4;
    public static final int IMAGE_DIRECTORY_ENTRY_DEBUG = 6;
    public static final int IMAGE_DIRECTORY_ENTRY_BOUND_IMPORT = 11;
    public static final int IMAGE_NUMBEROF_DIRECTORY_ENTRIES = 16;

    // The debug directory
    public static final int IMAGE_DEBUG_TYPE_CODEVIEW = 2;
    public static final int CV_SIGNATURE_RSDS = 0x53445352;

    // Section characteristics
    public static final int IMAGE_SCN_CNT_CODE = 0x20;
    public static final int IMAGE_SCN_CNT_INITIALIZED_DATA = 0x40;
    public static final int IMAGE_SCN_CNT_UNINITIALIZED_DATA = 0x80;
    public static final int IMAGE_SCN_ALIGN_1BYTES = 0x100000;
    public static final int IMAGE_SCN_ALIGN_4BYTES = 0x300000;
    public static final int IMAGE_SCN_ALIGN_16BYTES = 0x500000;
    public static final int IMAGE_SCN_LNK_NRELOC_OVFL = 0x1000000;
    public static final int IMAGE_SCN_MEM_DISCARDABLE = 0x2000000;
    public static final int IMAGE_SCN_MEM_EXECUTE = 0x20000000;
    public static final int IMAGE_SCN_MEM_READ = 0x40000000;
    public static final int IMAGE_SCN_MEM_WRITE = 0x80000000;

    // Symbols
    public static final int IMAGE_SYM_UNDEFINED = 0;
    public static final int IMAGE_SYM_SECTION_MAX = 0xfeff;
    public static final int IMAGE_SYM_CLASS_EXTERNAL = 2;
    public static final int IMAGE_SYM_CLASS_STATIC = 3;
    public static final int IMAGE_SYM_DTYPE_FUNCTION = 2;

    // Relocations
    public static final int IMAGE_REL_AMD64_ADDR64 = 0x1;
    public static final int IMAGE_REL_AMD64_ADDR32 = 0x2;
    public static final int IMAGE_REL_AMD64_ADDR32NB = 0x3;
    public static final int IMAGE_REL_AMD64_REL32 = 0x4;
    public static final int IMAGE_REL_AMD64_SECTION = 0xa;
    public static final int IMAGE_REL_AMD64_SECREL = 0xb;

    // Flags of UNWIND_INFO
    public static final int UNW_FLAG_NHANDLER = 0;
    public static final int UNW_FLAG_EHANDLER = 1;
    public static final int UNW_FLAG_UHANDLER = 2;
    public static final int UNW_FLAG_CHAININFO = 4;

    // Unwind codes
    public static final int UWOP_PUSH_NONVOL = 0;
    public static final int UWOP_ALLOC_LARGE = 1;
    public static final int UWOP_ALLOC_SMALL = 2;
    public static final int UWOP_SET_FPREG = 3;
    public static final int UWOP_SAVE_NONVOL = 4;
    public static final int UWOP_SAVE_NONVOL_FAR = 5;
    public static final int UWOP_EPILOG = 6;
    public static final int UWOP_SPARE_CODE = 7;
    public static final int UWOP_SAVE_XMM128 = 8;
    public static final int UWOP_SAVE_XMM128_FAR = 9;
    public static final int UWOP_PUSH_MACHFRAME = 10;
}
