package org.dvalin.fuzz;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.dvalin.formats.capture.Minidump.*;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesWriter;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.RandomProgram;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.elf.object.ElfObject;

/** Creates the valid files that fuzzing starts from. Each is a few kilobytes and has its own directory. */
public final class Seeds {
    /** Where the code of each ELF seed starts. */
    static final long TEXT = 0x401000;

    private static final RandomProgram PROGRAM = new RandomProgram(1, 3, 8, 16);
    private static final Path C_SOURCE = Project.resolveResource("fuzz/tiny.c");
    private static final long STACK = 0x20000;
    private static final int CONTEXT_SIZE = 0x100;

    private Seeds() {}

    /** Builds a C program with the DWARF that {@code options} select. */
    public static Path buildCProgram(String compiler, String... options) {
        return link(compiler, "-O2", options, C_SOURCE);
    }

    /**
     * Builds an image with GraalVM-style DWARF and one C unit.
     *
     * @param edits pairs of a substring of the assembly source and its replacement
     */
    public static Path buildGraalImage(String... edits) {
        String text;
        try {
            text = Files.readString(Project.resolveResource("fuzz/graal.s"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (int i = 0; i < edits.length; i += 2) {
            if (!text.contains(edits[i])) {
                throw new IllegalArgumentException("graal.s does not have " + edits[i]);
            }
            text = text.replace(edits[i], edits[i + 1]);
        }
        Path object = TempFiles.createPath("tiny.o");
        Tool.of("gcc", "-c", "-O2", "-g", C_SOURCE, "-o", object).runForOutput();
        return link("gcc", TempFiles.write("graal.s", text), object);
    }

    /** An image whose DWARF dvalin wrote. */
    static Path buildDvalinImage() throws IOException {
        Path object = TempFiles.createPath("debug.o");
        Emitter.withDefaults().emit(buildProgram(Target.LINUX_X86_64), ElfObject.at(object));
        return link("gcc", assembleCode(Target.LINUX_X86_64), object);
    }

    /** A binary with the code of {@link #buildProgram}. */
    static Path buildBinaryWithoutDebugInfo() {
        return link("gcc", assembleCode(Target.LINUX_X86_64));
    }

    /** Packs the split units of a program from {@link #buildCProgram} into a sibling .dwp file. */
    static Path buildDwarfPackage(Path program) {
        Path file = program.resolveSibling("app.dwp");
        Tool.of("llvm-dwp-19", program.resolveSibling("app-tiny.dwo"), "-o", file)
                .runForOutput();
        return file;
    }

    /** An object with blank code for the program of {@link #writeModel}. */
    public static Path assembleCode(Target target) {
        if (target == Target.WINDOWS_X86_64) {
            return WindowsToolchain.assembleBlankCode(RandomProgram.CODE_SYMBOL, PROGRAM.getBlockSize());
        }
        Path object = TempFiles.createPath("code.o");
        // The one function with CFI makes the linker create .eh_frame_hdr, which rewrite then extends.
        String text = ".globl %1$s, start\n%1$s: start: .skip %2$d, 0x90\n.cfi_startproc\nret\n.cfi_endproc\n";
        Tool.of(
                        "gcc",
                        "-c",
                        TempFiles.write("code.s", text.formatted(RandomProgram.CODE_SYMBOL, PROGRAM.getBlockSize())),
                        "-o",
                        object)
                .runForOutput();
        return object;
    }

    private static Path link(Object... command) {
        Path image = TempFiles.createPath("app");
        Tool.of(command, "-nostdlib", "-static", "-Wl,-e,start,--build-id,--eh-frame-hdr", "-o", image)
                .inDirectory(image.resolveSibling(""))
                .runForOutput();
        return image;
    }

    /** A model as JSON Lines. */
    public static Path writeModel(Target target) throws IOException {
        Path file = TempFiles.createPath("model.jsonl");
        try (OutputStream out = Files.newOutputStream(file)) {
            JsonLinesWriter.write(buildProgram(target), Workers.onAllCores(), out::write);
        }
        return file;
    }

    /** Writes a model for each target, and one that specifies its frames as operations. */
    static List<Path> writeModels() throws IOException {
        Path steps =
                Files.copy(Project.resolveResource("backend/cart-aarch64.jsonl"), TempFiles.createPath("model.jsonl"));
        return List.of(
                writeModel(Target.LINUX_X86_64),
                writeModel(Target.LINUX_AARCH64),
                writeModel(Target.WINDOWS_X86_64),
                steps);
    }

    static Program buildProgram(Target target) {
        return PROGRAM.build(target, PROGRAM::getBlockAddress);
    }

    /** Copies the class file of {@code type} into the class path entry {@code root}. */
    static Path copyClassFile(Path root, Class<?> type) throws IOException {
        String name = type.getName().replace('.', '/') + ".class";
        Files.createDirectories(root.resolve(name).resolveSibling(""));
        try (InputStream in = Objects.requireNonNull(type.getResourceAsStream("/" + name))) {
            return Files.write(root.resolve(name), in.readAllBytes());
        }
    }

    /** Dumps a core of a program from {@link #buildCProgram} into the program's directory. */
    public static Path dumpCore(Path program) {
        Path core = program.resolveSibling("core");
        Tool.of("env", "-i", "gdb", "-batch", "-nx", "-ex", "break leaf", "-ex", "run", "-ex", "gcore " + core, program)
                .runForOutput();
        return core;
    }

    /** Records a perf profile of a program from {@link #buildCProgram} into the program's directory. */
    static Path recordProfile(Path program, String... options) {
        Path data = program.resolveSibling("perf.data");
        Tool.of("perf", "record", "-e", "cpu-clock:u", "-F", 200, "--no-buildid-cache", options, "-o", data, program)
                .runForOutput();
        return data;
    }

    /** A Windows program with DWARF. */
    public static Path buildPe() {
        Path image = TempFiles.createPath("app.exe");
        Tool.of(WindowsToolchain.GCC, "-O2", "-g", "-nostdlib", "-Wl,-e,start,--gc-sections", C_SOURCE, "-o", image)
                .runForOutput();
        return image;
    }

    /** A Windows library with exports, and with clang's DWARF for C++. */
    static Path buildCxxPe() {
        Path object = TempFiles.createPath("classes.obj");
        WindowsToolchain.createClangCommand(
                        "-c", "-O1", "-gdwarf-5", Project.resolveResource("fuzz/classes.cpp"), "-o", object)
                .runForOutput();
        return WindowsToolchain.link(object, "/debug:dwarf", "/export:start");
    }

    /** Builds a Windows program and its PDB. */
    static Path buildPeWithPdb() {
        Path image = TempFiles.createPath("app.exe");
        Dvalin.run("pdb", buildPe(), "-o", image, "--inline-sites", "nested").orThrow();
        return image;
    }

    /** Writes a minidump into the directory of {@code program}, with thread PCs spread over its code. */
    public static Path writeMinidump(Path program) throws IOException {
        int threads = 6;
        ByteSink out =
                new ByteSink().u32(MINIDUMP_SIGNATURE).u32(0).u32(4).u32(32).zeros(16 + 4 * 12);
        int name = out.size();
        byte[] text = String.valueOf(program.getFileName()).getBytes(UTF_16LE);
        int stack = out.u32(text.length).bytes(text).size();
        for (int word = 0; word < 32; word++) {
            out.u64(WindowsToolchain.TEXT + 9L * word);
        }
        int contexts = out.size();
        for (int thread = 0; thread < threads; thread++) {
            out.zeros(0x30).u64(CONTEXT_CONTROL | CONTEXT_INTEGER).zeros(0x60);
            out.u64(STACK).zeros(0x58).u64(WindowsToolchain.TEXT + 29L * thread);
        }
        startStream(out, 0, ThreadListStream).u32(threads);
        for (int thread = 0; thread < threads; thread++) {
            out.u32(thread).zeros(20).u64(STACK).u32(contexts - stack).u32(stack);
            out.u32(CONTEXT_SIZE).u32(contexts + thread * CONTEXT_SIZE);
        }
        try (PeFile image = PeFile.open(program)) {
            startStream(out, 1, ModuleListStream)
                    .u32(1)
                    .u64(image.imageBase())
                    .u32(image.readHeaderField(PeFile.SIZE_OF_IMAGE));
            out.u32(0)
                    .u32(image.readHeaderField(PeFile.TIME_DATE_STAMP))
                    .u32(name)
                    .zeros(84);
        }
        startStream(out, 2, Memory64ListStream).u64(1).u64(stack).u64(2 * STACK).u64(64);
        startStream(out, 3, ExceptionStream)
                .u64(1)
                .u32(0xc0000005L)
                .zeros(148)
                .u32(CONTEXT_SIZE)
                .u32(contexts);
        return Files.write(program.resolveSibling("app.dmp"), out.toArray());
    }

    private static ByteSink startStream(ByteSink dump, int index, int type) {
        dump.setU32(32 + 12 * index, type);
        dump.setU32(32 + 12 * index + 8, dump.size());
        return dump;
    }
}
