package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.writer.dwarf.NamedDie.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Selects the DIEs of one unit that a name index lists (DWARF 5 section 6.1.1.1): functions and inlined calls that have
 * code, static and global variables that have a location, type definitions and namespaces.
 */
final class NamedDieCollector {
    private final List<NamedDie> namedDies = new ArrayList<>();

    /** By offset, the names of the methods and static fields that a later DIE may complete. */
    private final Int2ObjectMap<List<SharedString>> declaredNames = new Int2ObjectOpenHashMap<>();

    /** Adds the DIE at {@code offset}. The first {@code count} elements of the arrays are its attributes and values. */
    void addDie(int offset, int tag, int count, int[] attributes, long[] numbers, @Nullable Object[] objects) {
        List<SharedString> names = List.of();
        boolean isDeclaration = false;
        boolean hasAddress = false;
        for (int i = 0; i < count; i++) {
            switch (attributes[i]) {
                case DW_AT_name, DW_AT_linkage_name -> {
                    if (objects[i] instanceof SharedString name && !names.contains(name)) {
                        names = names.isEmpty() ? List.of(name) : List.of(names.get(0), name);
                    }
                }
                case DW_AT_abstract_origin, DW_AT_specification ->
                    names = declaredNames.getOrDefault((int) numbers[i], names);
                case DW_AT_declaration -> isDeclaration = true;
                case DW_AT_low_pc, DW_AT_ranges, DW_AT_location -> hasAddress = true;
                default -> {}
            }
        }
        if (tag == DW_TAG_subprogram ? !hasAddress : tag == DW_TAG_member && isDeclaration) {
            declaredNames.put(offset, names);
        }
        Kind kind = switch (tag) {
            // A local variable has no names here, since its abstract origin is not in declaredNames.
            case DW_TAG_subprogram, DW_TAG_inlined_subroutine, DW_TAG_variable ->
                hasAddress ? Kind.FUNCTION_OR_VARIABLE : null;
            case DW_TAG_class_type,
                    DW_TAG_structure_type,
                    DW_TAG_union_type,
                    DW_TAG_typedef,
                    DW_TAG_base_type,
                    DW_TAG_unspecified_type -> isDeclaration ? null : Kind.TYPE;
            case DW_TAG_namespace -> Kind.NAMESPACE;
            default -> null;
        };
        if (kind != null) {
            names.forEach(name -> namedDies.add(new NamedDie(kind, name, offset)));
        }
    }

    List<NamedDie> namedDies() {
        return namedDies;
    }
}
