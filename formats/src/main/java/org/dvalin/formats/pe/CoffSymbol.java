package org.dvalin.formats.pe;

import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.InterningStringTable;

/**
 * A COFF symbol record (PE/COFF, "COFF Symbol Table").
 *
 * @param section the 1-based section number; 0 for an undefined symbol
 * @param auxiliaryCount the number of auxiliary records that follow
 */
public record CoffSymbol(String name, long value, int section, int type, int storageClass, int auxiliaryCount) {
    /** Reads a symbol and moves past its auxiliary records. */
    public static CoffSymbol read(Cursor in, InterningStringTable strings) {
        long start = in.position();
        String name =
                in.i32() == 0 ? strings.getString(in.u32()) : in.seek(start).paddedString(Pe.IMAGE_SIZEOF_SHORT_NAME);
        CoffSymbol symbol = new CoffSymbol(name, in.u32(), in.u16(), in.u16(), in.u8(), in.u8());
        in.skip((long) symbol.auxiliaryCount * Pe.IMAGE_SIZEOF_SYMBOL);
        return symbol;
    }

    public boolean isExternal() {
        return storageClass == Pe.IMAGE_SYM_CLASS_EXTERNAL;
    }

    /** Whether this is a function or data symbol, as opposed to a file or section symbol. */
    public boolean isFunctionOrData() {
        boolean function = type >> 4 == Pe.IMAGE_SYM_DTYPE_FUNCTION;
        boolean local = storageClass == Pe.IMAGE_SYM_CLASS_STATIC
                && (function || (auxiliaryCount == 0 && !name.startsWith(".")));
        return (isExternal() || local) && !name.isEmpty();
    }
}
