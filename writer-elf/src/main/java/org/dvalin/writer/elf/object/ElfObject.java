package org.dvalin.writer.elf.object;

import static org.dvalin.formats.elf.Elf.EM_AARCH64;
import static org.dvalin.formats.elf.Elf.EM_X86_64;
import static org.dvalin.formats.elf.Elf.ET_REL;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.MachineCode;
import org.dvalin.emitter.Output;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.model.Target;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.elf.dwarf.DwarfOutput;
import org.dvalin.writer.elf.dwarf.DwarfSections;
import org.jspecify.annotations.Nullable;

/**
 * A relocatable ELF object with a program's debug info, as input for GNU ld, gold or lld.
 *
 * <pre>{@code
 * emitter.emit(program, ElfObject.at(path).including(backendObject));   // link this instead of the backend's
 * emitter.emit(program, ElfObject.at(path).withCode(machineCode));       // for a backend with no object writer
 * emitter.emit(program, ElfObject.at(path));                             // link this together with the code
 * }</pre>
 *
 * <p>Prefer an object that contains the code. Linkers accept {@code .eh_frame} only from the object that has the code
 * it describes, so an object without code has its FDEs only in {@code .debug_frame}. Debuggers read that, but {@code
 * backtrace} and C++ exceptions do not. Such an object also cannot reference local symbols.
 */
public final class ElfObject implements Output<ElfObject.Summary> {
    /** The ELF and program headers occupy at least this many bytes at address 0, so no code has a lower address. */
    public static final long DEFAULT_DISCARDABLE_SIZE = 256;

    private final Path path;
    private final List<MachineCode> code;
    private final @Nullable Path codeObject;
    private final long discardableSize;

    /**
     * The result of writing an object.
     *
     * @param bytes the file size
     * @param framesOnlyForDebuggers the number of code ranges whose FDEs are in {@code .debug_frame} but not in {@code
     *     .eh_frame}, because the object does not contain the code
     */
    public record Summary(long bytes, int framesOnlyForDebuggers) {}

    private ElfObject(Path path, List<MachineCode> code, @Nullable Path codeObject, long discardableSize) {
        this.path = path;
        this.code = code;
        this.codeObject = codeObject;
        this.discardableSize = discardableSize;
    }

    /**
     * Creates an output for an object without code.
     *
     * @param path the file, which is written atomically
     * @return an output with the default options
     */
    public static ElfObject at(Path path) {
        return new ElfObject(path, List.of(), null, DEFAULT_DISCARDABLE_SIZE);
    }

    /**
     * Includes all the program's machine code in the object.
     *
     * @param functions the code of each symbol
     * @return an output with this option
     */
    public ElfObject withCode(List<MachineCode> functions) {
        return new ElfObject(path, List.copyOf(functions), null, discardableSize);
    }

    /**
     * Makes the output a copy of an existing object, with the debug sections added.
     *
     * @param object the object that contains all the program's code; it may be the output path
     * @return an output with this option
     */
    public ElfObject including(Path object) {
        return new ElfObject(path, List.of(), object, discardableSize);
    }

    /**
     * Lets {@code --gc-sections} discard unused code that ends within {@code bytes} of the start of its section or, in
     * an object without code, of its symbol. Linkers resolve the debug info of discarded code to address 0, where a
     * large method would overlap the live code of a PIE or shared library. So larger code is retained.
     *
     * @param bytes the limit; an executable with a fixed base address can raise it to that address
     * @return an output with this option
     */
    public ElfObject discardableUpTo(long bytes) {
        return new ElfObject(path, code, codeObject, bytes);
    }

    @Override
    public Summary write(Emission emission) throws IOException {
        int machine = getMachine(emission.program().target());
        if (codeObject == null) {
            ElfObjectBuilder object = new ElfObjectBuilder(machine);
            CodeSections.add(object, code);
            return write(emission, object, code.isEmpty() ? null : "the machine code");
        }
        try (ElfFile original = ElfFile.open(codeObject)) {
            if (original.type() != ET_REL || original.machine() != machine) {
                throw new BadInputException(
                        codeObject,
                        "not a relocatable object for "
                                + emission.program().target().architecture());
            }
            if (original.findSection(DebugSection.INFO.sectionName()) != null) {
                throw new BadInputException(codeObject, "already has debug info");
            }
            return write(emission, new ElfObjectBuilder(original), codeObject.toString());
        }
    }

    private Summary write(Emission emission, ElfObjectBuilder object, @Nullable String codeSource) throws IOException {
        List<Code> ranges = emission.program().code();
        ElfDebugSectionWriter sections = new ElfDebugSectionWriter(object);
        if (codeSource != null) {
            sections.requireCode(ranges, codeSource);
            sections.addEhFrame(ranges);
        }
        sections.addDebugFrame(ranges);
        sections.retainCode(ranges, discardableSize);
        try (OutputFile out = OutputFile.create(path).withAttributesIfReplacing(codeObject);
                DwarfSections dwarf = DwarfOutput.relocatable(out.directory()).write(emission)) {
            sections.addDwarf(dwarf);
            object.write(out.channel());
            long bytes = out.channel().size();
            out.commit();
            long frames = ranges.stream().filter(range -> range.frame() != null).count();
            return new Summary(bytes, codeSource == null ? (int) frames : 0);
        }
    }

    private static int getMachine(Target target) {
        return switch (target) {
            case LINUX_X86_64 -> EM_X86_64;
            case LINUX_AARCH64 -> EM_AARCH64;
            case WINDOWS_X86_64, MACOS_X86_64, MACOS_AARCH64 ->
                throw new ModelException(target, "an ELF object needs a program for Linux");
        };
    }
}
