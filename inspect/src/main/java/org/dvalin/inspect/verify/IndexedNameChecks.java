package org.dvalin.inspect.verify;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Set;
import org.dvalin.inspect.verify.GdbIndexTable.Symbol;
import org.dvalin.reader.dwarf.CodeBounds;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.Producer;
import org.jspecify.annotations.Nullable;

/**
 * Checks that {@code .gdb_index} lists the names that one unit defines: all those of a dvalin unit, and the functions
 * of a C unit. The canonical names of other languages are known only to gdb.
 */
final class IndexedNameChecks {
    private static final Set<Integer> C_LANGUAGES =
            Set.of(DW_LANG_C89, DW_LANG_C, DW_LANG_C99, DW_LANG_C11, DW_LANG_C17);
    /** A unit, a class loader's namespace, a class and a member. */
    private static final int MAX_DEPTH = 4;

    private final GdbIndexTable index;
    private final CodeBounds code;
    private final UnitCheckResult result;
    private final int unitNumber;
    private final boolean isC;
    /** By depth: the open DIE, if it is the unit, a namespace or a class. */
    private final @Nullable Symbol[] scopes = new Symbol[MAX_DEPTH];

    private final Long2ObjectOpenHashMap<Symbol> declarationsByOffset = new Long2ObjectOpenHashMap<>();

    private IndexedNameChecks(GdbIndexTable index, CodeBounds code, UnitCheckResult result, boolean isC) {
        this.index = index;
        this.code = code;
        this.result = result;
        this.isC = isC;
        unitNumber = index.getUnitNumber(result.unit);
        scopes[0] = index.getGlobalScope();
    }

    /** Returns the checks for the unit of {@code result}, or null if none applies. */
    static @Nullable IndexedNameChecks of(@Nullable GdbIndexTable index, CodeBounds code, UnitCheckResult result) {
        if (index == null
                || result.unit.type() != DW_UT_compile
                || index.getUnitNumber(result.unit) == GdbIndexTable.NOT_LISTED) {
            return null;
        }
        boolean isC = C_LANGUAGES.contains(result.unit.getRoot().language());
        return isC || Producer.of(result.unit.getRoot()).isDvalin()
                ? new IndexedNameChecks(index, code, result, isC)
                : null;
    }

    /** Checks the current DIE. Call it for each DIE of the unit, in order. */
    void checkDie(DieCursor die, int depth) {
        if (depth == 0 || depth >= MAX_DEPTH) {
            return;
        }
        scopes[depth] = null;
        Symbol scope = scopes[depth - 1];
        if (scope == null) {
            return;
        }
        String name = die.getString(DW_AT_name);
        if (!isC) {
            checkJavaDie(die, depth, name == null ? findDeclaration(die) : scope.findChild(name));
        } else if (name != null && isLinkedFunction(die)) {
            requireInUnit(scope.findChild(name), GdbIndexTable.FUNCTION);
        }
    }

    private boolean isLinkedFunction(DieCursor die) {
        return die.tag() == DW_TAG_subprogram
                && !die.has(DW_AT_linkage_name)
                && die.has(DW_AT_low_pc)
                && code.isLive(die.getAddress(DW_AT_low_pc));
    }

    private @Nullable Symbol findDeclaration(DieCursor die) {
        return declarationsByOffset.get(die.getOriginOffset());
    }

    private void checkJavaDie(DieCursor die, int depth, @Nullable Symbol symbol) {
        if (symbol == null) {
            return;
        }
        switch (die.tag()) {
            case DW_TAG_namespace -> scopes[depth] = symbol;
            case DW_TAG_class_type, DW_TAG_structure_type, DW_TAG_union_type -> {
                scopes[depth] = symbol;
                if (die.has(DW_AT_data_location)) {
                    requireInAnyUnit(symbol);
                } else if (!die.getFlag(DW_AT_declaration)) {
                    requireInUnit(symbol, GdbIndexTable.TYPE);
                }
            }
            case DW_TAG_typedef -> requireInAnyUnit(symbol);
            case DW_TAG_member -> {
                if (die.getFlag(DW_AT_declaration)) {
                    declarationsByOffset.put(die.offset(), symbol);
                }
            }
            case DW_TAG_variable -> {
                if (die.has(DW_AT_location)) {
                    requireInUnit(symbol, GdbIndexTable.VARIABLE);
                }
            }
            case DW_TAG_subprogram -> {
                if (die.has(DW_AT_inline) || die.has(DW_AT_low_pc) || die.has(DW_AT_ranges)) {
                    requireInUnit(symbol, GdbIndexTable.FUNCTION);
                } else if (die.getFlag(DW_AT_declaration)) {
                    declarationsByOffset.put(die.offset(), symbol);
                }
            }
            default -> {}
        }
    }

    private void requireInUnit(Symbol symbol, int kind) {
        if (!index.isListed(symbol, unitNumber, kind)) {
            reportMissing(symbol);
        }
    }

    /** For a type that each unit repeats. */
    private void requireInAnyUnit(Symbol symbol) {
        if (!symbol.hasUnits()) {
            reportMissing(symbol);
        }
    }

    private void reportMissing(Symbol symbol) {
        result.findings.report(
                Check.GDB_INDEX,
                () -> symbol.getQualifiedName() + " is not listed for " + result.describeDie(result.unit.offset()));
    }
}
