package org.dvalin.writer.codeview.pdb;

import static org.dvalin.formats.pe.CodeView.CV_FIRST_NONPRIM;
import static org.dvalin.formats.pe.Pdb.*;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.writer.codeview.records.TypeRecords;

/** A TPI or IPI stream, and its hash stream with the hashes and offsets that readers use to find a record. */
record EncodedTypeStream(ByteSink records, ByteSink hashes) {
    private static final int HEADER_SIZE = 56;
    /** The spacing of the index offset table. A reader scans to a record from the nearest preceding entry. */
    private static final int BYTES_PER_OFFSET = 8192;

    static EncodedTypeStream of(TypeRecords types, int hashStream) {
        ByteSink hashes = new ByteSink(5 * types.count() + 8);
        for (int position = 0; position < types.count(); position++) {
            byte[] name = types.definedName(position);
            hashes.u32(Integer.remainderUnsigned(
                    name != null ? NameHash.computeHash(name) : types.checksum(position), cchnV8));
        }
        int hashBytes = hashes.size();
        for (int position = 0; position < types.count(); position++) {
            if (position == 0
                    || types.start(position + 1) / BYTES_PER_OFFSET > types.start(position) / BYTES_PER_OFFSET) {
                hashes.u32(CV_FIRST_NONPRIM + position).u32(types.start(position));
            }
        }
        ByteSink out = new ByteSink(HEADER_SIZE + types.bytes().size());
        out.u32(impv80).u32(HEADER_SIZE).u32(CV_FIRST_NONPRIM).u32(CV_FIRST_NONPRIM + types.count());
        out.u32(types.bytes().size()).u16(hashStream).u16(snNil).u32(4).u32(cchnV8);
        // The offset and size of the hashes, of the offsets, and of the adjustments that incremental links make.
        out.u32(0)
                .u32(hashBytes)
                .u32(hashBytes)
                .u32(hashes.size() - hashBytes)
                .u32(hashes.size())
                .u32(0);
        return new EncodedTypeStream(out.bytes(types.bytes()), hashes);
    }
}
