package org.dvalin.writer.codeview.pdb;

import static org.dvalin.formats.pe.Pdb.*;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.writer.codeview.records.CodeViewFileTable;

/** The PDB name hash function, and the string table that uses it. */
final class NameHash {
    private static final int LOWER_CASE_BITS = 0x20202020;

    private NameHash() {}

    /** Microsoft's {@code LHashPbCb}: the XOR of the name's 32-bit words, then of a remaining 16-bit word and byte. */
    static int computeHash(byte[] name) {
        int hash = 0;
        ByteBuffer rest = ByteBuffer.wrap(name).order(ByteOrder.LITTLE_ENDIAN);
        while (rest.remaining() >= Integer.BYTES) {
            hash ^= rest.getInt();
        }
        hash ^= rest.remaining() >= Short.BYTES ? rest.getChar() : 0;
        hash ^= rest.hasRemaining() ? rest.get() & 0xff : 0;
        hash |= LOWER_CASE_BITS;
        hash ^= hash >>> 11;
        return hash ^ hash >>> 16;
    }

    static int computeBucket(byte[] name, int buckets) {
        return Integer.remainderUnsigned(computeHash(name), buckets);
    }

    /** The stream {@code /names}, which holds the paths of the source files. */
    static ByteSink encodeTable(CodeViewFileTable files) {
        int[] buckets = new int[2 * files.count() + 1];
        // The hash collides often on paths that differ in a few digits, so linear probing resumes at each bucket's last
        // probe count.
        int[] probeCounts = new int[buckets.length];
        for (int file = 0; file < files.count(); file++) {
            int initialBucket = computeBucket(files.path(file), buckets.length);
            while (buckets[(initialBucket + probeCounts[initialBucket]) % buckets.length] != 0) {
                probeCounts[initialBucket]++;
            }
            buckets[(initialBucket + probeCounts[initialBucket]) % buckets.length] = files.offset(file);
        }
        return encodeTable(files.strings(), buckets, files.count());
    }

    static ByteSink encodeEmptyTable() {
        return encodeTable(new ByteSink().u8(0), new int[1], 0);
    }

    private static ByteSink encodeTable(ByteSink strings, int[] buckets, int count) {
        ByteSink out = new ByteSink().u32(verHdr).u32(verLongHash);
        out.u32(strings.size()).bytes(strings).u32(buckets.length);
        for (int offset : buckets) {
            out.u32(offset);
        }
        return out.u32(count);
    }
}
