package org.dvalin.emitter;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.model.Address;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Code;
import org.dvalin.model.Program;
import org.dvalin.model.StaticField;
import org.jspecify.annotations.Nullable;

/**
 * The part of a program that one compile unit or module describes.
 *
 * @param source the primary source file, or null
 * @param code sorted by address
 */
public record Unit(
        String name, @Nullable String source, List<ClassDef> classes, List<Code> code, List<StaticField> globals) {

    /** The name of a unit that does not describe a single class. */
    private static final String PROGRAM_UNIT_NAME = "JAVA";

    /** {@code size} bytes of code from {@code start}. */
    public record CodeRange(Address start, long size) {}

    static List<Unit> partition(Program program, Emitter options) {
        List<ClassDef> classes = program.classes();
        List<StaticField> globals = program.globals();
        if (options.isLinesOnly()) {
            classes = classes.stream()
                    .filter(type -> !program.methods(type.ref()).isEmpty())
                    .map(Unit::withoutLayout)
                    .toList();
            globals = List.of();
        }
        if (options.units() == UnitLayout.SINGLE) {
            return List.of(new Unit(PROGRAM_UNIT_NAME, null, classes, program.code(), globals));
        }
        List<Unit> units = new ArrayList<>();
        for (ClassDef definition : classes) {
            String source = definition.source();
            String name = source != null ? source : definition.ref().name();
            units.add(new Unit(name, source, List.of(definition), program.code(definition.ref()), List.of()));
        }
        if (!globals.isEmpty()) {
            units.add(new Unit(PROGRAM_UNIT_NAME, null, List.of(), List.of(), globals));
        }
        return units;
    }

    private static ClassDef withoutLayout(ClassDef type) {
        return new ClassDef(type.ref(), ClassDef.Kind.CLASS, type.source(), 0, null, null, List.of(), List.of());
    }

    /** The address ranges of the unit, with adjacent methods merged. A gap of any size may contain non-Java code. */
    public List<CodeRange> computeRanges() {
        List<CodeRange> ranges = new ArrayList<>();
        for (int first = 0, last = 0; first < code.size(); first = ++last) {
            Address start = code.get(first).address();
            while (last + 1 < code.size() && isAdjacent(code.get(last), code.get(last + 1))) {
                last++;
            }
            ranges.add(new CodeRange(start, getEndOffset(code.get(last)) - start.offset()));
        }
        return ranges;
    }

    private static boolean isAdjacent(Code before, Code after) {
        return before.address().hasSameBase(after.address()) && after.address().offset() == getEndOffset(before);
    }

    private static long getEndOffset(Code range) {
        return range.address().offset() + range.size();
    }
}
