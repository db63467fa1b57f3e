package org.dvalin.writer.elf.frame;

import static org.dvalin.formats.dwarf.CallFrames.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.dvalin.formats.io.ByteSink;

/** Encodes {@code .eh_frame_hdr}, the binary search table that maps addresses to FDEs at run time (LSB 10.6.2). */
public final class EhFrameIndex {
    private record Entry(long code, long fde) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Adds the FDE at {@code fdeAddress}, whose initial location is {@code codeAddress}. */
    public void add(long codeAddress, long fdeAddress) {
        entries.add(new Entry(codeAddress, fdeAddress));
    }

    /**
     * Encodes the section for the load address {@code address}.
     *
     * @throws IllegalArgumentException if a referenced address is more than 2 GiB from it
     */
    public ByteSink encode(long address, long framesAddress) {
        entries.sort(Comparator.comparingLong(Entry::code));
        int version = 1;
        ByteSink out = new ByteSink().u8(version);
        out.u8(DW_EH_PE_pcrel | DW_EH_PE_sdata4).u8(DW_EH_PE_udata4).u8(DW_EH_PE_datarel | DW_EH_PE_sdata4);
        out.u32(computeRelativeOffset(address + out.size(), framesAddress)).u32(entries.size());
        for (Entry entry : entries) {
            out.u32(computeRelativeOffset(address, entry.code)).u32(computeRelativeOffset(address, entry.fde));
        }
        return out;
    }

    private static int computeRelativeOffset(long from, long to) {
        if (to - from != (int) (to - from)) {
            throw new IllegalArgumentException(
                    ".eh_frame_hdr is more than 2 GiB from address 0x" + Long.toHexString(to));
        }
        return (int) (to - from);
    }
}
