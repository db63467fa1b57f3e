package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_subprogram;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.LongPredicate;
import org.dvalin.reader.dwarf.LineTable;

/**
 * Finds code that has line rows but no subprogram DIE, such as assembly and gcc's C++ thunks. CodeView has lines only
 * inside procedures, so each symbol in such code becomes a function. Safe for many threads.
 *
 * @param symbols the names of the image's symbols, by address
 * @param declared the start and end addresses of the code of all subprograms
 * @param isExecutable whether an address is in a code section
 */
record UndeclaredFunctionFinder(
        NavigableMap<Long, String> symbols, NavigableMap<Long, Long> declared, LongPredicate isExecutable) {

    /** Returns a synthetic DIE for each such function in {@code lines}, the line table of {@code nativeUnit}. */
    List<NativeDie> findFunctions(NativeUnit nativeUnit, LineTable lines) {
        List<NativeDie> functions = new ArrayList<>();
        for (int sequence = 0; sequence < lines.sequenceCount(); sequence++) {
            long start = lines.address(lines.firstRow(sequence));
            long sequenceEnd = lines.address(lines.endRow(sequence));
            // Alignment padding is inside a sequence too, but starts at neither a symbol nor the first row.
            while (start < sequenceEnd && isExecutable.test(start)) {
                long end = findNextKey(symbols, start, sequenceEnd);
                Map.Entry<Long, Long> previous = declared.floorEntry(start);
                int row = lines.findRow(start);
                if ((previous == null || previous.getValue() <= start) && row >= 0) {
                    NativeDie function = new NativeDie(nativeUnit.unit.offset(), DW_TAG_subprogram, null);
                    function.setSymbol(symbols.get(start));
                    function.file = nativeUnit.getFile(lines.file(row));
                    function.line = Math.max(0, lines.line(row));
                    function.code = new long[] {start, findNextKey(declared, start, end)};
                    functions.add(function);
                }
                start = end;
            }
        }
        return functions;
    }

    private static long findNextKey(NavigableMap<Long, ?> map, long address, long limit) {
        Long next = map.higherKey(address);
        return next == null ? limit : Math.min(next, limit);
    }
}
