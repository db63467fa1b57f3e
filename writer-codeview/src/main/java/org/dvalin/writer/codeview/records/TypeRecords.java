package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.dvalin.formats.io.ByteSink;
import org.jspecify.annotations.Nullable;

/** A deduplicated sequence of type or id records. */
public final class TypeRecords {
    private static final byte[] ONES = {-1, -1, -1, -1};

    private final ByteSink bytes = new ByteSink(1 << 16);
    private final IntArrayList starts = IntArrayList.of(0);
    private final IntArrayList checksums = new IntArrayList();
    private final Int2ObjectMap<byte[]> definedNames = new Int2ObjectOpenHashMap<>();
    private final CRC32 crc = new CRC32();
    /** Open addressing by checksum. A slot holds a record's position plus one. */
    private int[] slots = new int[1 << 12];

    /**
     * Starts a record. The caller writes its fields to the returned sink, and must not add other records before {@link
     * #end}.
     */
    ByteSink begin(int leaf) {
        return bytes.u32(leaf << 16);
    }

    /** Completes the record and returns its type index, or that of an identical earlier record. */
    int end() {
        int start = starts.getInt(count());
        pad(bytes);
        bytes.setU16(start, bytes.size() - start - 2);
        byte[] all = bytes.asBuffer().array();
        int checksum = checksum(all, start);
        int slot = HashCommon.mix(checksum) & slots.length - 1;
        for (; slots[slot] != 0; slot = slot + 1 & slots.length - 1) {
            int candidate = slots[slot] - 1;
            if (checksums.getInt(candidate) == checksum
                    && Arrays.equals(all, start(candidate), start(candidate + 1), all, start, bytes.size())) {
                bytes.truncate(start);
                return CV_FIRST_NONPRIM + candidate;
            }
        }
        starts.add(bytes.size());
        checksums.add(checksum);
        slots[slot] = count();
        if (2 * count() > slots.length) {
            grow();
        }
        return CV_FIRST_NONPRIM + count() - 1;
    }

    /** Completes the definition of a class, which readers look up by its name. */
    int endDefinition(byte[] name) {
        int index = end();
        definedNames.put(index - CV_FIRST_NONPRIM, name);
        return index;
    }

    /** A PDB hashes with CRC-32 without the initial and final inversions. Four 0xff bytes cancel the initial one. */
    private int checksum(byte[] all, int start) {
        crc.reset();
        crc.update(ONES);
        crc.update(all, start, bytes.size() - start);
        return ~(int) crc.getValue();
    }

    private void grow() {
        slots = new int[4 * slots.length];
        for (int position = 0; position < count(); position++) {
            int slot = HashCommon.mix(checksums.getInt(position)) & slots.length - 1;
            while (slots[slot] != 0) {
                slot = slot + 1 & slots.length - 1;
            }
            slots[slot] = position + 1;
        }
    }

    /** Aligns to four bytes with {@code LF_PAD} bytes, each of which encodes the remaining padding length. */
    static void pad(ByteSink out) {
        for (int remaining = -out.size() & 3; remaining > 0; remaining--) {
            out.u8(LF_PAD0 + remaining);
        }
    }

    public int count() {
        return checksums.size();
    }

    public ByteSink bytes() {
        return bytes;
    }

    /** The offset of a record. Positions start at 0, whereas type indices start at {@code CV_FIRST_NONPRIM}. */
    public int start(int position) {
        return starts.getInt(position);
    }

    /** The record's hash in a PDB, unless it has a {@link #definedName}. */
    public int checksum(int position) {
        return checksums.getInt(position);
    }

    public byte @Nullable [] definedName(int position) {
        return definedNames.get(position);
    }
}
