package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.formats.pe.PeSymbol;
import org.dvalin.model.Location;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.LineTable;
import org.dvalin.reader.section.PeSections;
import org.jspecify.annotations.Nullable;

/**
 * Imports the DWARF of a PE image, from MinGW's gcc, clang, Go or any other compiler, into a program: functions, lines
 * and inlined calls, and the variables and types that the model can represent.
 */
public final class PeDwarfReader {
    private final PeFile image;
    private final ProgramBuilder program;
    private final UnsupportedConstructCounter unsupported = new UnsupportedConstructCounter();
    /** Maps the start address to the end address of each code range that is assigned to a function. */
    private final NavigableMap<Long, Long> assignedRanges = new TreeMap<>();

    private final NavigableMap<Long, String> symbols = new TreeMap<>();

    private record UnitCode(NativeUnit nativeUnit, List<NativeDie> functions) {}

    private PeDwarfReader(PeFile image, PeFile debugFile, ProgramBuilder program) {
        this.image = image;
        this.program = program;
        for (PeSymbol symbol : debugFile.readCoffSymbols()) {
            symbols.putIfAbsent(image.imageBase() + symbol.rva(), symbol.name());
        }
    }

    /**
     * Adds the DWARF's content to {@code program}, and returns a message for each kind of unsupported construct.
     *
     * @param debugFile contains the DWARF: {@code image} itself, or its {@link PeDebugFile}
     */
    public static List<String> read(PeFile image, PeFile debugFile, ProgramBuilder program, Workers workers) {
        DwarfFile dwarf = new DwarfFile(name -> PeSections.readSection(debugFile, name));
        if (dwarf.units().isEmpty()) {
            throw new BadInputException(image.path(), "has no DWARF; build it with -g, or give a model");
        }
        PeDwarfReader reader = new PeDwarfReader(image, debugFile, program);
        reader.read(dwarf, workers);
        return reader.unsupported.formatMessages();
    }

    private void read(DwarfFile dwarf, Workers workers) {
        List<NativeUnit> nativeUnits = workers.<DwarfUnit, NativeUnit>map("reading declarations", dwarf.units(), () -> {
            DieCursor die = new DieCursor(dwarf);
            return unit -> new NativeUnit(die, unit);
        });
        NativeDeclarationIndex declarations = new NativeDeclarationIndex(dwarf, nativeUnits);
        NativeTypeConverter types = new NativeTypeConverter(declarations, program, unsupported);
        types.defineAll();
        NativeMethodImporter methods = new NativeMethodImporter(declarations, types, program, unsupported);
        Set<Map.Entry<String, Location>> globals = new HashSet<>();
        List<UnitCode> code = new ArrayList<>();
        for (NativeUnit nativeUnit : nativeUnits) {
            if (nativeUnit.unit.type() == DW_UT_skeleton) {
                unsupported.add(UnsupportedConstructCounter.Kind.SPLIT_UNITS);
            }
            List<NativeDie> functions = new ArrayList<>();
            for (NativeDie nativeDie : nativeUnit.declarations()) {
                if (nativeDie.code != null && tryAssignRanges(nativeDie.code)) {
                    if (declarations.findInheritedAttribute(
                                    nativeDie, each -> each.name != null ? each.name : each.linkageName)
                            == null) {
                        nativeDie.setSymbol(symbols.get(nativeDie.code[0]));
                    }
                    methods.defineMethod(nativeDie);
                    functions.add(nativeDie);
                } else if (nativeDie.location instanceof Location.AtAddress at
                        && (nativeDie.parent == null || nativeDie.parent.tag != DW_TAG_subprogram)
                        && findSection(at.address().offset()) != null) {
                    NativeDie namingDie = declarations.findNamingDie(nativeDie);
                    String name = declarations.formatScopePrefix(namingDie) + namingDie.name;
                    if (namingDie.name != null && globals.add(Map.entry(name, at))) {
                        program.global(name, types.getType(nativeDie), at);
                    }
                }
            }
            for (long offset : nativeUnit.inlined) {
                NativeDie callee =
                        offset == DieCursor.NO_OFFSET ? nativeUnit.unnamedCallee : declarations.findDie(offset);
                if (callee != null) {
                    methods.defineMethod(callee);
                }
            }
            code.add(new UnitCode(nativeUnit, functions));
        }
        UndeclaredFunctionFinder finder = new UndeclaredFunctionFinder(symbols, assignedRanges, this::isExecutable);
        List<UnitCode> undeclared = workers.<UnitCode, UnitCode>map("reading code", code, () -> {
            DieCursor die = new DieCursor(dwarf);
            return unit -> {
                LineTable lines = createCodeReader(declarations, unit).read(die, unit.functions, program);
                return new UnitCode(unit.nativeUnit, finder.findFunctions(unit.nativeUnit, lines));
            };
        });
        DieCursor die = new DieCursor(dwarf);
        for (UnitCode unit : undeclared) {
            List<NativeDie> functions = new ArrayList<>();
            for (NativeDie function : unit.functions) {
                if (function.code != null && tryAssignRanges(function.code)) {
                    methods.defineMethod(function);
                    functions.add(function);
                }
            }
            if (!functions.isEmpty()) {
                createCodeReader(declarations, unit).readUndeclared(die, functions, program);
            }
        }
    }

    private NativeCodeReader createCodeReader(NativeDeclarationIndex declarations, UnitCode unit) {
        return new NativeCodeReader(
                declarations, unit.nativeUnit, address -> findSection(address) != null, unsupported);
    }

    private boolean isExecutable(long address) {
        PeSection section = findSection(address);
        return section != null && section.isExecutable();
    }

    /** Linkers retain the DIEs of functions that they discard or fold into an identical function. */
    private boolean tryAssignRanges(long[] bounds) {
        for (int i = 0; i < bounds.length; i += 2) {
            if (!isExecutable(bounds[i]) || !Objects.equals(findSection(bounds[i]), findSection(bounds[i + 1] - 1))) {
                return false;
            }
            Map.Entry<Long, Long> previous = assignedRanges.lowerEntry(bounds[i + 1]);
            if (previous != null && previous.getValue() > bounds[i]) {
                unsupported.add(UnsupportedConstructCounter.Kind.SHARED_CODE);
                return false;
            }
        }
        for (int i = 0; i < bounds.length; i += 2) {
            assignedRanges.put(bounds[i], bounds[i + 1]);
        }
        return true;
    }

    private @Nullable PeSection findSection(long address) {
        return image.findSectionAt(address - image.imageBase());
    }
}
