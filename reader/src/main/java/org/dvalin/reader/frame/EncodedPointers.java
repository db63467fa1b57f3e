package org.dvalin.reader.frame;

import static org.dvalin.formats.dwarf.CallFrames.*;

import org.dvalin.formats.io.Cursor;

/** Reads values in the {@code DW_EH_PE_} encodings (LSB 10.5.1). */
public final class EncodedPointers {
    private EncodedPointers() {}

    /** Reads the encoded value without adding its base address. */
    public static long readRawValue(Cursor in, int encoding) {
        return switch (encoding & POINTER_FORMAT) {
            case DW_EH_PE_absptr, DW_EH_PE_signed, DW_EH_PE_udata8, DW_EH_PE_sdata8 -> in.u64();
            case DW_EH_PE_uleb128 -> in.uleb();
            case DW_EH_PE_sleb128 -> in.sleb();
            case DW_EH_PE_udata2 -> in.u16();
            case DW_EH_PE_sdata2 -> (short) in.u16();
            case DW_EH_PE_udata4 -> in.u32();
            case DW_EH_PE_sdata4 -> in.i32();
            default -> throw createEncodingError(in, encoding);
        };
    }

    /** An address in a section that is loaded at {@code sectionAddress}, which is also the base of {@code datarel}. */
    static long readAddress(Cursor in, int encoding, long sectionAddress) {
        long base = switch (encoding & ~POINTER_FORMAT) {
            case DW_EH_PE_absptr -> 0;
            case DW_EH_PE_pcrel -> sectionAddress + in.position();
            case DW_EH_PE_datarel -> sectionAddress;
            default -> throw createEncodingError(in, encoding);
        };
        return base + readRawValue(in, encoding);
    }

    private static RuntimeException createEncodingError(Cursor in, int encoding) {
        return in.error("unsupported pointer encoding 0x" + Integer.toHexString(encoding));
    }
}
