package org.dvalin.writer.codeview.coff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.dvalin.formats.pe.Pe.*;

import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.InterningStringTable;
import org.dvalin.formats.pe.CoffSymbol;
import org.dvalin.model.ModelException;

/** The symbol table and string table of an object being written (PE/COFF, "COFF Symbol Table"). */
final class CoffSymbolTable {
    private static final int ABSENT = -1;
    private static final int AMBIGUOUS = -2;

    private final ByteSink records = new ByteSink();
    private final ByteSink strings = new ByteSink().u32(0);
    private final Object2IntOpenHashMap<String> indices = new Object2IntOpenHashMap<>();

    CoffSymbolTable() {
        indices.defaultReturnValue(ABSENT);
    }

    /** Initializes the table from another object, preserving the indices that its relocations use. */
    void copyFrom(ByteSource table, ByteSource names) {
        records.bytes(table.toArray());
        strings.clear();
        strings.bytes(names.toArray());
        InterningStringTable longNames = new InterningStringTable(names.loadIntoMemory());
        for (Cursor in = table.cursor(); in.hasMore(); ) {
            int index = (int) (in.position() / IMAGE_SIZEOF_SYMBOL);
            String name = CoffSymbol.read(in, longNames).name();
            indices.put(name, indices.containsKey(name) ? AMBIGUOUS : index);
        }
    }

    int count() {
        return records.size() / IMAGE_SIZEOF_SYMBOL;
    }

    /** Returns the index of a symbol, adding it as an undefined external if it is absent. */
    int getOrDeclare(String name) {
        int index = indices.getInt(name);
        if (index == AMBIGUOUS) {
            throw new ModelException("the symbol '" + name + "'", "is defined more than once");
        }
        return index != ABSENT ? index : define(name, IMAGE_SYM_UNDEFINED, 0, false);
    }

    int define(String name, int section, long offset, boolean function) {
        int index = add(name, section, offset, function ? IMAGE_SYM_DTYPE_FUNCTION << 4 : 0, IMAGE_SYM_CLASS_EXTERNAL);
        if (indices.put(name, index) != ABSENT) {
            throw new ModelException(name, "two MachineCode instances define this symbol");
        }
        return index;
    }

    /** Adds a static symbol at the start of a section. It is not found by name. */
    int addSectionSymbol(String name, int section) {
        return add(name, section, 0, 0, IMAGE_SYM_CLASS_STATIC);
    }

    private int add(String name, int section, long offset, int type, int storage) {
        byte[] bytes = name.getBytes(UTF_8);
        if (bytes.length <= IMAGE_SIZEOF_SHORT_NAME) {
            records.bytes(bytes).zeros(IMAGE_SIZEOF_SHORT_NAME - bytes.length);
        } else {
            records.u32(0).u32(strings.size());
            strings.bytes(bytes).u8(0);
        }
        records.u32(offset).u16(section).u16(type).u8(storage).u8(0);
        return count() - 1;
    }

    ByteSink encode() {
        strings.setU32(0, strings.size());
        return new ByteSink().bytes(records).bytes(strings);
    }
}
