package org.dvalin.rewriter.frames;

import static org.dvalin.formats.dwarf.CallFrames.*;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.reader.frame.CfiInterpreter;
import org.dvalin.reader.frame.Cie;
import org.dvalin.reader.frame.EncodedPointers;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FrameSection;

/** Copies non-Java FDEs, with their CIEs, to the start of a new section (DWARF 5 section 6.4.1; LSB 10.6). */
final class FdeCopier {
    private static final int NOT_COPIED = -1;

    private final FrameSection source;
    private final CfiInterpreter rows;
    private final ByteSink out = new ByteSink();
    private final Long2IntMap cieOffsets = new Long2IntOpenHashMap();
    private final long address;
    private final boolean positionIndependent;

    /** @param address the load address of the new section; unused for {@code .debug_frame} */
    FdeCopier(FrameSection source, long address, boolean positionIndependent) {
        this.source = source;
        this.address = address;
        this.positionIndependent = positionIndependent;
        rows = source.createInterpreter();
        cieOffsets.defaultReturnValue(NOT_COPIED);
    }

    ByteSink bytes() {
        return out;
    }

    /**
     * Copies an FDE, and returns its output offset.
     *
     * @throws IllegalArgumentException if it cannot be relocated
     */
    int copyFde(Fde fde) {
        Cie cie = fde.cie();
        int cieOffset = cieOffsets.get(cie.offset());
        if (cieOffset == NOT_COPIED) {
            cieOffset = copyBytes(cie.offset(), cie.end());
            cieOffsets.put(cie.offset(), cieOffset);
            relocatePointer(cie.personalityField(), cie.personalityEncoding(), cieOffset - cie.offset());
        }
        int offset = copyBytes(fde.offset(), fde.end());
        long shift = offset - fde.offset();
        boolean isDwarf64 = source.bytes().cursor(fde.offset()).i32() == -1;
        int cieField = offset + (isDwarf64 ? 12 : 4);
        out.setU32(cieField, source.isLoaded() ? cieField - cieOffset : cieOffset);
        relocatePointer(fde.addressField(), cie.addressEncoding(), shift);
        relocatePointer(fde.lsdaField(), cie.lsdaEncoding(), shift);
        if (source.isLoaded() && rows.hasSetLocInstruction(fde)) {
            throw new IllegalArgumentException("an FDE uses DW_CFA_set_loc");
        }
        return offset;
    }

    private int copyBytes(long start, long end) {
        int offset = out.size();
        out.bytes(source.bytes().cursor(start).bytes(end - start));
        return offset;
    }

    /** Adjusts an encoded pointer whose offset in its section has increased by {@code shift}. */
    private void relocatePointer(long field, int encoding, long shift) {
        if (field == Fde.NO_FIELD || !source.isLoaded()) {
            return;
        }
        long stored = EncodedPointers.readRawValue(source.bytes().cursor(field), encoding);
        int base = encoding & POINTER_BASE;
        if (base == DW_EH_PE_absptr && !positionIndependent) {
            return;
        }
        long relocated = stored == 0 ? 0 : stored + source.address() - address - shift;
        int format = encoding & POINTER_FORMAT;
        boolean fullWidth = format == DW_EH_PE_sdata8 || format == DW_EH_PE_udata8 || format == DW_EH_PE_absptr;
        if (base == DW_EH_PE_pcrel && fullWidth) {
            out.setU64((int) (field + shift), relocated);
        } else if (base == DW_EH_PE_pcrel && format == DW_EH_PE_sdata4 && relocated == (int) relocated) {
            out.setU32((int) (field + shift), relocated);
        } else {
            throw new IllegalArgumentException(
                    "a pointer of encoding 0x" + Integer.toHexString(encoding) + " in its .eh_frame cannot be moved");
        }
    }
}
