package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.ByteSink;

/** A sequence of symbol records or subsections, and its fixups for the linker. Not thread-safe. */
public final class RecordSink {
    /** The maximum size of a record, including its length field. */
    public static final int MAX_RECORD_SIZE = 0xff00;

    private final ByteSink bytes = new ByteSink();
    private final IntArrayList fixupOffsets = new IntArrayList();
    private final List<String> fixupSymbols = new ArrayList<>();
    private int recordStart;

    public ByteSink bytes() {
        return bytes;
    }

    public int size() {
        return bytes.size();
    }

    public void clear() {
        bytes.clear();
        fixupOffsets.clear();
        fixupSymbols.clear();
    }

    /** Starts a record. The caller writes its fields to the returned sink, and then calls {@link #end}. */
    public ByteSink begin(int kind) {
        recordStart = bytes.size();
        return bytes.u32(kind << 16);
    }

    public void end() {
        bytes.zeros(-bytes.size() & 3);
        bytes.setU16(recordStart, bytes.size() - recordStart - 2);
    }

    /** Writes a record that has no fields. */
    public void writeEmptyRecord(int kind) {
        bytes.u32(kind << 16 | 2);
    }

    /** Starts a subsection, and returns the mark for {@link ByteSink#endLength}. */
    public int beginSubsection(int kind) {
        return bytes.u32(kind).beginLength();
    }

    /** Writes a 32-bit offset followed by a 16-bit section number. */
    public ByteSink writeAddress(CodeViewAddress address, int addend) {
        if (address.symbol() != null) {
            fixupOffsets.add(bytes.size());
            fixupSymbols.add(address.symbol());
        }
        return bytes.u32(address.offset() + addend).u16(address.section());
    }

    public void append(RecordSink other) {
        for (int i = 0; i < other.fixupCount(); i++) {
            fixupOffsets.add(bytes.size() + other.fixupOffset(i));
        }
        fixupSymbols.addAll(other.fixupSymbols);
        bytes.bytes(other.bytes);
    }

    public int fixupCount() {
        return fixupOffsets.size();
    }

    /** The offset of a symbol-relative address written by {@link #writeAddress}. */
    public int fixupOffset(int index) {
        return fixupOffsets.getInt(index);
    }

    public String fixupSymbol(int index) {
        return fixupSymbols.get(index);
    }

    /** Writes a numeric leaf: a value less than {@code LF_NUMERIC} directly, and any other after a type tag. */
    static ByteSink writeNumericLeaf(ByteSink out, long value, boolean signed) {
        if (value >= 0 && value < LF_NUMERIC) {
            return out.u16((int) value);
        }
        if (signed ? value == (int) value : value >>> 32 == 0) {
            return out.u16(signed ? LF_LONG : LF_ULONG).u32(value);
        }
        return out.u16(signed ? LF_QUADWORD : LF_UQUADWORD).u64(value);
    }
}
