package org.dvalin.formats.pe;

import java.util.HexFormat;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.Cursor;

/**
 * The {@code RSDS} record that identifies an image's PDB file.
 *
 * @param guid the 16 bytes in file order, in hexadecimal
 */
public record PdbReference(String guid, int age, String path) {
    /** Reads the record, which starts with its signature. */
    public static PdbReference read(Cursor in) {
        if (in.i32() != Pe.CV_SIGNATURE_RSDS) {
            throw in.error("the CodeView record is not of the kind RSDS");
        }
        return new PdbReference(HexFormat.of().formatHex(in.bytes(16)), in.i32(), in.string());
    }

    /** Returns the last name of {@link #path}, in which either kind of slash is a separator. */
    public String getFileName() {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }

    public void write(ByteSink out) {
        out.u32(Pe.CV_SIGNATURE_RSDS).bytes(HexFormat.of().parseHex(guid));
        out.u32(age).string(path);
    }
}
