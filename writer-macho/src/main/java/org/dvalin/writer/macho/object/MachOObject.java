package org.dvalin.writer.macho.object;

import static org.dvalin.formats.macho.MachO.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.MachineCode;
import org.dvalin.emitter.Output;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.ModelException;
import org.dvalin.model.Target;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.dwarf.SectionBuffers;
import org.jspecify.annotations.Nullable;

/**
 * A relocatable Mach-O object with a program's code and debug info.
 *
 * <pre>{@code
 * emitter.emit(program, MachOObject.including(backendObject, path));   // link this instead of the backend's
 * emitter.emit(program, MachOObject.withCode(machineCode, path));      // for a backend with no object writer
 * }</pre>
 *
 * <p>A Mach-O linker copies no debug info. It records which object defines each symbol, and {@code dsymutil} reads the
 * debug info of a symbol from that object. So the object must define every symbol that the program references, and each
 * method must be one range that starts at a symbol. Symbol names are the linker's, such as {@code _main}.
 */
public final class MachOObject implements Output<MachOObject.Summary> {
    private final Path path;
    private final List<MachineCode> code;
    private final @Nullable Path codeObject;

    /**
     * The result of writing an object.
     *
     * @param bytes the file size
     */
    public record Summary(long bytes) {}

    private MachOObject(Path path, List<MachineCode> code, @Nullable Path codeObject) {
        this.path = path;
        this.code = code;
        this.codeObject = codeObject;
    }

    /**
     * Creates an output for an object that contains the given machine code.
     *
     * @param functions the code of each symbol
     * @param path the file to write, atomically
     * @return the output
     */
    public static MachOObject withCode(List<MachineCode> functions, Path path) {
        return new MachOObject(path, List.copyOf(functions), null);
    }

    /**
     * Creates an output for a copy of an existing object, with the debug sections added.
     *
     * @param object the object that contains all the program's code
     * @param path the file to write, atomically; it may be {@code object}
     * @return the output
     */
    public static MachOObject including(Path object, Path path) {
        return new MachOObject(path, List.of(), object);
    }

    @Override
    public Summary write(Emission emission) throws IOException {
        Target target = emission.program().target();
        if (target != Target.MACOS_X86_64 && target != Target.MACOS_AARCH64) {
            throw new ModelException(target, "a Mach-O object needs a program for macOS");
        }
        try (MachOFile object = openCodeObject(target.architecture());
                OutputFile out = OutputFile.create(path).withAttributesIfReplacing(codeObject);
                SectionBuffers buffers = new SectionBuffers(out.directory())) {
            ObjectExtender extender = new ObjectExtender(object);
            new MachODebugSections(object, extender).addAll(emission, buffers);
            extender.writeTo(out.channel());
            long bytes = out.channel().size();
            out.commit();
            return new Summary(bytes);
        }
    }

    private MachOFile openCodeObject(Architecture architecture) throws IOException {
        if (codeObject == null) {
            ByteSource bytes = CodeObjectEncoder.encode(architecture, code).asSource(path.toString());
            return MachOFile.parse(path, bytes);
        }
        MachOFile object = MachOFile.open(codeObject, null);
        String debugInfo = toSectionName(DebugSection.INFO.sectionName());
        boolean isObject = object.header().fileType() == MH_OBJECT
                && object.architecture() == architecture
                && object.segments().size() == 1;
        if (!isObject
                || object.sections().stream().anyMatch(section -> section.name().equals(debugInfo))) {
            object.close();
            throw new BadInputException(
                    codeObject, isObject ? "already has debug info" : "not a relocatable object for " + architecture);
        }
        return object;
    }
}
