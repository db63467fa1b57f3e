package org.dvalin.formats.elf;

/** Constants of the ELF gABI and its GNU extensions, with their original names. */
public final class Elf {
    /** The section that contains the name of a binary's separate debug file. */
    public static final String GDB_INDEX = ".gdb_index";

    public static final String GNU_DEBUGLINK = ".gnu_debuglink";

    public static final String GNU_BUILD_ID_SECTION = ".note.gnu.build-id";

    private Elf() {}

    // Identification
    public static final int ELFMAG = 0x464c457f;
    public static final int ELFCLASS64 = 0x02;
    public static final int ELFDATA2LSB = 0x01;
    public static final int EV_CURRENT = 0x01;
    public static final int ELFOSABI_GNU = 0x03;

    // File types
    public static final int ET_REL = 0x01;
    public static final int ET_EXEC = 0x02;
    public static final int ET_DYN = 0x03;
    public static final int ET_CORE = 0x04;

    // Machines
    public static final int EM_X86_64 = 0x3e;
    public static final int EM_AARCH64 = 0xb7;

    // Special section indices
    public static final int SHN_UNDEF = 0x00;
    public static final int SHN_LORESERVE = 0xff00;
    public static final int SHN_ABS = 0xfff1;
    public static final int SHN_COMMON = 0xfff2;
    public static final int SHN_XINDEX = 0xffff;

    // Section types
    public static final int SHT_NULL = 0x00;
    public static final int SHT_PROGBITS = 0x01;
    public static final int SHT_SYMTAB = 0x02;
    public static final int SHT_STRTAB = 0x03;
    public static final int SHT_RELA = 0x04;
    public static final int SHT_HASH = 0x05;
    public static final int SHT_DYNAMIC = 0x06;
    public static final int SHT_NOTE = 0x07;
    public static final int SHT_NOBITS = 0x08;
    public static final int SHT_REL = 0x09;
    public static final int SHT_DYNSYM = 0x0b;
    public static final int SHT_GROUP = 0x11;
    public static final int SHT_SYMTAB_SHNDX = 0x12;
    public static final int SHT_LLVM_ADDRSIG = 0x6fff4c03;
    public static final int SHT_X86_64_UNWIND = 0x70000001;

    // Section flags
    public static final int SHF_WRITE = 0x01;
    public static final int SHF_ALLOC = 0x02;
    public static final int SHF_EXECINSTR = 0x04;
    public static final int SHF_MERGE = 0x10;
    public static final int SHF_STRINGS = 0x20;
    public static final int SHF_INFO_LINK = 0x40;
    public static final int SHF_LINK_ORDER = 0x80;
    public static final int SHF_GROUP = 0x200;
    public static final int SHF_TLS = 0x400;
    public static final int SHF_COMPRESSED = 0x800;
    public static final int SHF_GNU_RETAIN = 0x200000;

    // Section compression
    public static final int ELFCOMPRESS_ZLIB = 0x01;
    public static final int ELFCOMPRESS_ZSTD = 0x02;

    // Segments
    public static final int PT_NULL = 0x00;
    public static final int PT_LOAD = 0x01;
    public static final int PT_DYNAMIC = 0x02;
    public static final int PT_INTERP = 0x03;
    public static final int PT_NOTE = 0x04;
    public static final int PT_PHDR = 0x06;
    public static final int PT_TLS = 0x07;
    public static final int PT_GNU_EH_FRAME = 0x6474e550;
    public static final int PT_GNU_STACK = 0x6474e551;
    public static final int PT_GNU_RELRO = 0x6474e552;
    public static final int PT_GNU_PROPERTY = 0x6474e553;
    public static final int PN_XNUM = 0xffff;
    public static final int PF_X = 0x01;
    public static final int PF_W = 0x02;
    public static final int PF_R = 0x04;

    // Dynamic section tags
    public static final long DT_HASH = 4;
    public static final long DT_STRTAB = 5;
    public static final long DT_SYMTAB = 6;
    public static final long DT_RELA = 7;
    public static final long DT_RELASZ = 8;
    public static final long DT_JMPREL = 23;
    public static final long DT_RELR = 36;
    public static final long DT_GNU_HASH = 0x6ffffef5;
    public static final long DT_VERSYM = 0x6ffffff0;
    public static final long DT_VERDEF = 0x6ffffffc;
    public static final long DT_VERNEED = 0x6ffffffe;

    // Symbols
    public static final int STB_LOCAL = 0x00;
    public static final int STB_GLOBAL = 0x01;
    public static final int STB_WEAK = 0x02;
    public static final int STT_NOTYPE = 0x00;
    public static final int STT_OBJECT = 0x01;
    public static final int STT_FUNC = 0x02;
    public static final int STT_SECTION = 0x03;
    public static final int STT_FILE = 0x04;
    public static final int STT_TLS = 0x06;
    public static final int STT_GNU_IFUNC = 0x0a;

    // Notes
    public static final String ELF_NOTE_GNU = "GNU";
    public static final int NT_VERSION = 0x01;
    public static final int NT_GNU_BUILD_ID = 0x03;
    public static final int NT_GNU_PROPERTY_TYPE_0 = 0x05;
    public static final int GNU_PROPERTY_AARCH64_FEATURE_1_AND = 0xc0000000;
    public static final int GNU_PROPERTY_X86_FEATURE_1_AND = 0xc0000002;

    // Relocations
    public static final int R_X86_64_NONE = 0;
    public static final int R_X86_64_64 = 1;
    public static final int R_X86_64_PC32 = 2;
    public static final int R_X86_64_PLT32 = 4;
    public static final int R_X86_64_32 = 10;
    public static final int R_AARCH64_NONE = 0;
    public static final int R_AARCH64_ABS64 = 257;
    public static final int R_AARCH64_ABS32 = 258;
    public static final int R_AARCH64_PREL32 = 261;
    public static final int R_AARCH64_CALL26 = 283;
    public static final int NT_PRSTATUS = 0x01;
    public static final int NT_PRPSINFO = 0x03;
    public static final int NT_AUXV = 0x06;
    public static final int NT_FILE = 0x46494c45;

    // The auxiliary vector
    public static final int AT_ENTRY = 9;
    public static final int AT_EXECFN = 31;
    public static final int AT_SYSINFO_EHDR = 33;
}
