package org.dvalin.writer.codeview.records;

import it.unimi.dsi.fastutil.ints.Int2IntLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.IntCollection;
import org.dvalin.model.Method;

/**
 * For each inlined method, by {@link Method#id}: its function id, and the file and line of that id's {@code
 * DEBUG_S_INLINEELINES} entry, which the binary annotations are relative to. The columns are interleaved, since every
 * site reads all of them.
 */
final class InlineeTable {
    private static final int COLUMNS = 4;

    private final int[] table;
    private final Int2IntMap firstById = new Int2IntLinkedOpenHashMap();

    InlineeTable(int methodCount) {
        table = new int[COLUMNS * methodCount];
    }

    /** Methods that CodeView cannot distinguish share an id and its entry, as they would after linking. */
    void add(Method method, int id, int file) {
        int first = firstById.computeIfAbsent(id, key -> method.id());
        int row = COLUMNS * method.id();
        table[row] = id;
        table[row + 1] = first == method.id() ? file : file(first);
        table[row + 2] =
                first == method.id() ? CodeViewLineEncoder.requireValidLine(method.line(), method) : line(first);
        table[row + 3] = file;
    }

    /** One method for each function id. */
    IntCollection getRepresentatives() {
        return firstById.values();
    }

    boolean has(int method) {
        return id(method) != 0;
    }

    int id(int method) {
        return table[COLUMNS * method];
    }

    /** The entry's file, as an index of {@link CodeViewFileTable}. */
    int file(int method) {
        return table[COLUMNS * method + 1];
    }

    int line(int method) {
        return table[COLUMNS * method + 2];
    }

    /** The method's own source file, which may differ from the entry's if the entry is shared. */
    int ownFile(int method) {
        return table[COLUMNS * method + 3];
    }
}
