package org.dvalin.reader.model;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.dvalin.reader.dwarf.AddressMap;
import org.dvalin.reader.dwarf.AddressRanges;

/** Groups address ranges by the subprogram parts that they overlap, so that no part has to scan all ranges. */
final class PartIndex {
    private final IntList[] byPart;

    PartIndex(AddressRanges parts, int count, IntToLongFunction starts, IntToLongFunction ends) {
        byPart = new IntList[parts.count()];
        Arrays.setAll(byPart, part -> new IntArrayList());
        AddressMap.Builder builder = new AddressMap.Builder();
        for (int part = 0; part < byPart.length; part++) {
            builder.add(parts.start(part), parts.end(part), part);
        }
        AddressMap map = builder.build();
        for (int range = 0; range < count; range++) {
            long end = ends.applyAsLong(range);
            for (int run = Math.max(0, map.findRun(starts.applyAsLong(range)));
                    run < map.count() && map.start(run) < end;
                    run++) {
                if (map.value(run) != AddressMap.NONE) {
                    byPart[map.value(run)].add(range);
                }
            }
        }
    }

    /** Returns the indices of the ranges that overlap {@code part}, in input order. */
    IntList getRangeIndices(int part) {
        return byPart[part];
    }
}
