package org.dvalin.reader.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Producer;

/**
 * Imports the units that GraalVM or dvalin wrote into a program. A construct that the model cannot represent is
 * rejected with an error that names it.
 *
 * <pre>{@code
 * ProgramBuilder builder = Program.builder(ModelReader.getTarget(elf));
 * ModelReader.read(DwarfFile.of(elf), builder, Workers.onAllCores());
 * }</pre>
 */
public final class ModelReader {
    private ModelReader() {}

    public static Target getTarget(ElfFile elf) {
        return switch (elf.architecture()) {
            case X86_64 -> Target.LINUX_X86_64;
            case AARCH64 -> Target.LINUX_AARCH64;
        };
    }

    /** Whether the Java units were written without layouts and variables, so that the model's classes are empty. */
    public static boolean isLinesOnly(DwarfFile dwarf) {
        return dwarf.units().stream().anyMatch(unit -> Producer.of(unit.getRoot()) == Producer.DVALIN_LINES_ONLY);
    }

    /** Adds the content of the Java units to {@code program}, and returns the non-Java units. */
    public static List<DwarfUnit> read(DwarfFile dwarf, ProgramBuilder program, Workers workers) {
        return read(dwarf, program, workers, code -> {}, false);
    }

    /**
     * Does the same, and refines the code of GraalVM's units with {@code graalPass}.
     *
     * @param isGraalVmImage whether units of dvalin's first revision hold GraalVM's data, and need the pass too
     */
    public static List<DwarfUnit> read(
            DwarfFile dwarf,
            ProgramBuilder program,
            Workers workers,
            Consumer<CodeColumns> graalPass,
            boolean isGraalVmImage) {
        NameInterner names = new NameInterner();
        List<Optional<JavaUnit>> parsedUnits =
                workers.map("reading declarations", dwarf.units(), () -> new JavaUnitReader(dwarf, names)::read);
        List<JavaUnit> javaUnits = new ArrayList<>();
        List<DwarfUnit> nonJavaUnits = new ArrayList<>();
        for (DwarfUnit unit : dwarf.units()) {
            parsedUnits.get(unit.index()).ifPresentOrElse(javaUnits::add, () -> nonJavaUnits.add(unit));
        }
        JavaDeclarationIndex declarations = new JavaDeclarationIndex(dwarf, javaUnits);
        program.sourceRoot(declarations.sourceRoot());
        new JavaClassImporter(declarations, program).defineAll(workers);
        for (boolean refines : new boolean[] {false, true}) {
            List<JavaUnit> withCode = javaUnits.stream()
                    .filter(unit -> refines
                                    == (!unit.isDvalin
                                            || (isGraalVmImage && Producer.isFirstRevision(unit.header.getRoot())))
                            && !unit.code.isEmpty())
                    .toList();
            if (!withCode.isEmpty()) {
                program.refineCodeDuring(
                        refines ? graalPass : code -> {},
                        () -> workers.forEach(
                                "reading code",
                                withCode,
                                () -> new JavaCodeReader(dwarf, declarations, program)::read));
            }
        }
        return nonJavaUnits;
    }
}
