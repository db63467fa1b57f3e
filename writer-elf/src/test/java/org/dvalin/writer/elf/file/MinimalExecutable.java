package org.dvalin.writer.elf.file;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.testing.hex.HexListing;

/** An x86-64 executable, assembled by hand from the gABI's structures, with one function and two unused program headers. */
final class MinimalExecutable {
    static final long TEXT_ADDRESS = 0x400140;
    static final String TEXT = "31c0 c3 cc*13";
    static final String BUILD_ID_NOTE = "04000000 08000000 03000000 'GNU' 00 0102030405060708";

    private static final String HEADERS = """
            7f 'ELF' 02 01 01 00*9 0200 3e00 01000000           # ET_EXEC, EM_X86_64
            4001400000000000 4000000000000000 e001000000000000  # e_entry, e_phoff, e_shoff
            00000000 4000 3800 0400 4000 0800 0700              # 4 segments, 8 sections, names in section 7
            01000000 05000000 0000000000000000 0000400000000000 0000400000000000  # PT_LOAD, r-x
            5001000000000000 5001000000000000 0010000000000000
            04000000 04000000 2001000000000000 2001400000000000 2001400000000000  # PT_NOTE
            1800000000000000 1800000000000000 0400000000000000
            00*112                                              # PT_NULL, twice
            """;
    private static final String NOT_LOADED = """
            'info' 'note'                                          # 0x150 .debug_info, 0x154 .comment
            00*24                                                  # 0x158 .symtab
            01000000 12 00 0200 4001400000000000 0300000000000000  # main: global function in section 2
            00 'main' 00 0000                                      # 0x188 .strtab
            00 '.note.gnu.build-id' 00 '.text' 00 '.debug_info' 00 # 0x190 .shstrtab
            '.comment' 00 '.symtab' 00 '.strtab' 00 '.shstrtab' 00*8
            """;

    private MinimalExecutable() {}

    static byte[] assemble() {
        ByteSink out = new ByteSink().bytes(HexListing.parse(HEADERS + BUILD_ID_NOTE + " 00*8 " + TEXT + NOT_LOADED));
        // sh_name, sh_type, sh_flags, sh_addr, sh_offset, sh_size, sh_link, sh_info, sh_addralign, sh_entsize
        int[][] sections = {
            {0, 0, 0, 0, 0, 0, 0, 0, 0, 0},
            {1, 7, 2, 0x400120, 0x120, 24, 0, 0, 4, 0},
            {20, 1, 6, 0x400140, 0x140, 16, 0, 0, 16, 0},
            {26, 1, 0, 0, 0x150, 4, 0, 0, 1, 0},
            {38, 1, 0, 0, 0x154, 4, 0, 0, 1, 0},
            {47, 2, 0, 0, 0x158, 48, 6, 1, 8, 24},
            {55, 3, 0, 0, 0x188, 6, 0, 0, 1, 0},
            {63, 3, 0, 0, 0x190, 73, 0, 0, 1, 0}
        };
        for (int[] fields : sections) {
            out.u32(fields[0])
                    .u32(fields[1])
                    .u64(fields[2])
                    .u64(fields[3])
                    .u64(fields[4])
                    .u64(fields[5]);
            out.u32(fields[6]).u32(fields[7]).u64(fields[8]).u64(fields[9]);
        }
        return out.toArray();
    }
}
