package org.dvalin.writer.codeview.pdb;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.Unit;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.writer.codeview.records.CodeViewIndex;
import org.jspecify.annotations.Nullable;

/**
 * The code of one module. A module is one unit, unless the 16-bit module or file count requires merging or splitting.
 */
record ModulePlan(String name, @Nullable String source, List<Code> code) {
    /** Units are merged above this count, which reserves stream numbers for modules that are split afterwards. */
    private static final int MAX_UNITS = 60_000;

    private static final int MAX_MODULES = 65_000;
    /** Excludes the placeholder file entry that every module starts with. */
    private static final int MAX_FILES = 0xffff - 2;

    static List<ModulePlan> of(Emission emission, CodeViewIndex codeViewIndex) {
        List<Unit> units =
                emission.units().stream().filter(unit -> !unit.code().isEmpty()).toList();
        int unitsPerModule = units.size() / (MAX_UNITS + 1) + 1;
        List<ModulePlan> modules = new ArrayList<>();
        for (int first = 0; first < units.size(); first += unitsPerModule) {
            List<Code> code = new ArrayList<>();
            units.subList(first, Math.min(units.size(), first + unitsPerModule))
                    .forEach(unit -> code.addAll(unit.code()));
            Unit unit = units.get(first);
            // Name modules by class: classes share source files, and debuggers merge modules with the same name.
            String name =
                    unit.classes().size() == 1 ? unit.classes().get(0).ref().toString() : unit.name();
            ModulePlan module = new ModulePlan(name, unit.source(), code);
            if (codeViewIndex.files().count() <= MAX_FILES) {
                modules.add(module);
            } else {
                module.splitByFiles(emission, modules);
            }
        }
        if (modules.size() > MAX_MODULES) {
            throw new ModelException("the PDB", "would need more modules than the limit of " + MAX_MODULES);
        }
        return modules;
    }

    private void splitByFiles(Emission emission, List<ModulePlan> modules) {
        Set<@Nullable String> files = new HashSet<>();
        int first = 0;
        for (int i = 0; i < code.size(); i++) {
            Code range = code.get(i);
            Set<@Nullable String> rangeFiles = new HashSet<>();
            rangeFiles.add(range.method().source());
            range.forEachOtherFile(rangeFiles::add);
            emission.forEachCallee(range, callee -> rangeFiles.add(callee.source()));
            if (rangeFiles.size() > MAX_FILES) {
                throw new ModelException(range, "has code from more source files than the limit of " + MAX_FILES);
            }
            files.addAll(rangeFiles);
            if (files.size() > MAX_FILES) {
                modules.add(sliceModule(first, i));
                first = i;
                files = rangeFiles;
            }
        }
        modules.add(sliceModule(first, code.size()));
    }

    private ModulePlan sliceModule(int first, int end) {
        return new ModulePlan(first == 0 ? name : name + "#" + first, source, code.subList(first, end));
    }
}
