package org.dvalin.reader.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.dvalin.reader.names.FunctionName;
import org.jspecify.annotations.Nullable;

/** Resolves and interns the function names of one binary. Thread-safe. */
public final class FunctionNameResolver {
    private final Map<String, FunctionName> byName = new ConcurrentHashMap<>();

    public FunctionName internName(String linkageName) {
        FunctionName cached = byName.get(linkageName);
        return cached != null ? cached : byName.computeIfAbsent(linkageName, FunctionName::new);
    }

    /** Returns the name of the current DIE or of its origins. Moves the cursor. */
    public FunctionName resolveName(DieCursor start) {
        @Nullable String[] firstName = {null};
        DieCursor linked = start.findInOriginChain(die -> {
            if (getLinkageName(die) != null) {
                return true;
            }
            firstName[0] = firstName[0] != null ? firstName[0] : die.getString(DW_AT_name);
            return false;
        });
        String name = linked != null ? getLinkageName(linked) : firstName[0];
        return name == null ? FunctionName.UNKNOWN : internName(name);
    }

    private static @Nullable String getLinkageName(DieCursor die) {
        return die.getString(die.has(DW_AT_linkage_name) ? DW_AT_linkage_name : DW_AT_MIPS_linkage_name);
    }

    /**
     * Returns the offset of the DIE that supplies the current DIE's names, or {@link DieCursor#NO_OFFSET} if it has its
     * own.
     */
    static long getNameOriginOffset(DieCursor die) {
        boolean hasName = die.has(DW_AT_name) || die.has(DW_AT_linkage_name) || die.has(DW_AT_MIPS_linkage_name);
        return hasName ? DieCursor.NO_OFFSET : die.getOriginOffset();
    }
}
