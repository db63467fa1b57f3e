package org.dvalin.reader.dwarf;

import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;

/**
 * The address range of a binary's code. Linkers retain the debug info of discarded functions and relocate it to a
 * tombstone address such as 0 or -1, where its ranges may overlap real code.
 */
public record CodeBounds(long start, long end) {
    /** For a binary with unknown sections: all addresses except the common tombstone values. */
    public static final CodeBounds ANY = new CodeBounds(2, -2);

    public static CodeBounds of(ElfFile binary) {
        long start = -1;
        long end = 0;
        for (SectionHeader section : binary.sections()) {
            if (section.isAllocated() && (section.flags() & Elf.SHF_EXECINSTR) != 0) {
                long sectionEnd = section.address() + section.size();
                start = Long.compareUnsigned(section.address(), start) < 0 ? section.address() : start;
                end = Long.compareUnsigned(sectionEnd, end) > 0 ? sectionEnd : end;
            }
        }
        return end == 0 ? ANY : new CodeBounds(start, end);
    }

    /** Whether a range that starts at {@code address} describes code that is in the binary. */
    public boolean isLive(long address) {
        return Long.compareUnsigned(address - start, end - start) < 0;
    }
}
