package org.dvalin.reader.metadata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.jspecify.annotations.Nullable;

/**
 * The tables from which a GraalVM native image prints Java stack traces. Every image has them, with or without {@code
 * -g}. They are found without symbols, and their format is detected from the data. Safe for many threads.
 */
public final class RuntimeMetadata {
    /** The heap section in ELF, Mach-O and PE, where a name has at most 8 bytes. */
    private static final List<String> HEAP_SECTIONS = List.of(".svm_heap", "__svm_heap", ".svm_hea");

    private static final List<String> LAYER_SECTIONS = List.of(".svm_layer", "__svm_layer", ".svm_lay");
    private static final int UPX_SEARCH_SIZE = 4096;

    private final ReferenceEncoding references;
    private final List<ClassDef> classes;
    private final CodeTable code;

    private RuntimeMetadata(ObjectFile file, ObjectFile.Section section) {
        ByteSource bytes =
                file.bytes().slice(file.path() + ": " + section.name(), section.fileOffset(), section.fileSize());
        HeapLayout layout = HeapLayout.probe(bytes.toArray());
        if (layout == null) {
            throw createUnknownFormatError(file, "the image heap has an unknown layout");
        }
        ReadBudget budget = new ReadBudget(bytes);
        HubTable hubs = new HubTable(layout, budget);
        CodeInfo info = CodeInfo.find(layout, hubs, file.path());
        if (info == null) {
            throw createUnknownFormatError(file, "no ImageCodeInfo has the expected arrays");
        }
        ClassImporter importer =
                new ClassImporter(layout, hubs, new HeapDumpTable(layout, hubs), file.architecture(), budget);
        EntryTable entries = decode(file, () -> EntryTable.decode(info.entries(), info.chunkDefaults()));
        CodeRange range = decode(
                file,
                () -> CodeRange.find(file, layout.heap(), info.object(), section.address() + info.object(), entries));
        Function<FrameFormat, CodeTable> decoder = format -> new CodeTable(
                info.frames(),
                format,
                entries,
                new MethodRegistry(info, layout, importer, budget),
                range.start(),
                range.size());
        code = decode(file, () -> decodeFrames(info, entries, decoder));
        references = importer.references();
        classes = importer.getClasses();
    }

    /** Returns whether {@code file} holds the heap of a native image. It reads only the section headers. */
    public static boolean isNativeImage(ObjectFile file) {
        return findSection(file, HEAP_SECTIONS) != null;
    }

    /**
     * Reads and validates the tables.
     *
     * @param file a native image, which may be closed afterwards
     * @return the tables
     * @throws BadInputException if {@code file} is no native image, is packed, or has damaged or unknown tables
     */
    public static RuntimeMetadata read(ObjectFile file) {
        return new RuntimeMetadata(file, requireHeapSection(file));
    }

    /**
     * Returns the section that holds the image heap.
     *
     * @throws BadInputException if {@code file} is packed or is no native image
     */
    public static ObjectFile.Section requireHeapSection(ObjectFile file) {
        ObjectFile.Section section = findSection(file, HEAP_SECTIONS);
        if (section == null) {
            throw new BadInputException(
                    file.path(),
                    isPackedByUpx(file)
                            ? "packed by UPX; unpack it with upx -d"
                            : "has no debug info for Java code, and is not a GraalVM native image");
        }
        return section;
    }

    /** Returns whether {@code file} has the signature of the UPX packer, which hides all sections. */
    public static boolean isPackedByUpx(ObjectFile file) {
        ByteSource bytes = file.bytes();
        return new String(bytes.cursor().bytes(Math.min(bytes.size(), UPX_SEARCH_SIZE)), ISO_8859_1).contains("UPX!");
    }

    private static ObjectFile.@Nullable Section findSection(ObjectFile file, List<String> names) {
        return file.sections().stream()
                .filter(section -> section.fileSize() != 0 && names.contains(section.name()))
                .findFirst()
                .orElse(null);
    }

    private static CodeTable decodeFrames(CodeInfo info, EntryTable entries, Function<FrameFormat, CodeTable> decoder) {
        if (info.methodTable() != null) {
            return decoder.apply(FrameFormat.V24_1);
        }
        if (entries.defaultFrames.getInt(0) != EntryTable.NO_FRAMES) {
            return decoder.apply(FrameFormat.V23_1);
        }
        // Nothing marks these two. Each fails validation on the other's table, since its fields are out of step.
        try {
            return decoder.apply(FrameFormat.V23_0);
        } catch (BadInputException e) {
            return decoder.apply(FrameFormat.V22_3);
        }
    }

    /** A table of a later GraalVM cannot be distinguished from a damaged one, so the error names both causes. */
    private static <T> T decode(ObjectFile file, Supplier<T> decoder) {
        try {
            return decoder.get();
        } catch (BadInputException e) {
            throw createUnknownFormatError(file, String.valueOf(e.getMessage()).replace(file.path() + ": ", ""));
        }
    }

    private static BadInputException createUnknownFormatError(ObjectFile file, String detail) {
        return new BadInputException(
                file.path(),
                findSection(file, LAYER_SECTIONS) != null
                        ? "a layer of a layered image, whose runtime metadata cannot be read on its own (" + detail
                                + ")"
                        : "the runtime metadata is damaged or has an unknown version; GraalVM 22.3 to 25.6 are supported ("
                                + detail + ")");
    }

    /** Sets the reference encoding of {@code program}, and defines the object header and all classes in it. */
    public void defineClasses(ProgramBuilder program) {
        program.references(references);
        classes.forEach(definition -> ClassImporter.define(definition, program));
        if (methods().stream().anyMatch(method -> method.owner().equals(CodeTable.UNNAMED))) {
            program.defineClass(CodeTable.UNNAMED, builder -> {});
        }
    }

    /** Returns every method that is compiled or that is inlined at a call site. */
    public List<SourceMethod> methods() {
        return code.getMethods();
    }

    /** Returns the compiled methods by ascending address. */
    public List<CompiledMethod> compiledMethods() {
        return code.getCompiledMethods();
    }

    /** Returns the compiled method that contains the virtual address {@code address}, or null. */
    public @Nullable CompiledMethod findCompiledMethod(long address) {
        return code.findCompiledMethod(address);
    }

    /** Decodes the call sites of {@code method}, by ascending offset. */
    public List<CallSite> getCallSites(CompiledMethod method) {
        return code.getCallSites(method);
    }
}
