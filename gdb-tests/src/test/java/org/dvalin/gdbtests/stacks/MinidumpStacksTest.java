package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.gdbtests.stacks.WindowsThreads.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.model.X64Register;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.CodeModule;
import org.dvalin.unwind.FunctionTable;
import org.dvalin.unwind.RegisterSet;
import org.dvalin.unwind.StackCopy;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.WindowsWalker;
import org.dvalin.unwind.pdb.PdbFrame;
import org.dvalin.unwind.pdb.PdbSymbolizer;
import org.dvalin.unwind.stacks.Stack;
import org.junit.jupiter.api.Test;

class MinidumpStacksTest {
    private static final CaptureContents CAPTURE = CaptureContents.readCapture(DUMP, SYSTEM_LIBRARIES);

    private static List<String> findLines(String start) {
        return OUTPUT.stream()
                .filter(line -> line.startsWith(start + " "))
                .map(line -> line.substring(start.length() + 1))
                .toList();
    }

    private static List<Long> parseHexNumbers(String line) {
        return Stream.of(line.split(" "))
                .map(word -> Long.parseUnsignedLong(word, 16))
                .toList();
    }

    private static Stack getThreadStack(CaptureContents capture, String thread) {
        return capture.getThreadStack(
                Long.parseLong(findLines("thread " + thread).get(0).split(" ", 2)[0]));
    }

    private static List<Long> getWindowsAddresses(String thread) {
        return parseHexNumbers(findLines("thread " + thread).get(0).split(" ", 2)[1]);
    }

    @Test
    void threadsMatchRtlVirtualUnwind() {
        for (String thread : List.of("leaf", "asleep", "plain-before")) {
            assertThat(CaptureContents.getAddresses(getThreadStack(CAPTURE, thread)))
                    .isEqualTo(getWindowsAddresses(thread));
            assertThat(getThreadStack(CAPTURE, thread).end()).isEqualTo(WalkEnd.ROOT_REACHED);
        }
        assertThat(CaptureContents.getFrameNames(getThreadStack(CAPTURE, "leaf")))
                .startsWith(
                        "spin_in_leaf", "inlined", "calls_leaf", "chained", "with_frame_register", "with_large_frame")
                .endsWith("RtlUserThreadStart");
    }

    @Test
    void distrustsModuleThatCallsWithoutUnwindData() {
        Stack through = getThreadStack(CAPTURE, "through-plain");
        assertThat(CaptureContents.getAddresses(through)).isEqualTo(getWindowsAddresses("through-plain"));
        assertThat(through.end()).isEqualTo(WalkEnd.DISTRUSTED_MODULE);
        Stack later = getThreadStack(CAPTURE, "plain-after");
        assertThat(CaptureContents.getFrameNames(later)).containsExactly("plain_spin");
        assertThat(later.end()).isEqualTo(WalkEnd.DISTRUSTED_MODULE);
    }

    @Test
    void faultingThreadIsFirstAndUsesExceptionContext() {
        Stack first = CaptureContents.readCapture(DUMP.resolveSibling("fault.dmp"), SYSTEM_LIBRARIES)
                .stacks()
                .get(0);
        assertThat(first.event()).isEqualTo("exception 0xc0000005");
        assertThat(CaptureContents.getAddresses(first)).isEqualTo(getWindowsAddresses("faulted"));
        assertThat(CaptureContents.getFrameNames(first)).startsWith("crash", "chained");
    }

    @Test
    void missingModuleEndsWalkWithWarning() {
        CaptureContents capture = CaptureContents.readCapture(DUMP);
        assertThat(CaptureContents.getFrameNames(getThreadStack(capture, "asleep")))
                .containsExactly("[ntdll.dll]");
        assertThat(getThreadStack(capture, "asleep").end()).isEqualTo(WalkEnd.NO_INFORMATION);
        assertThat(capture.warnings()).anyMatch(line -> line.matches(".*ntdll.dll \\(code id \\w+\\): not found"));
    }

    @Test
    void matchesWindowsAtEveryPrologueAndEpilogueInstruction() throws IOException {
        long base = parseHexNumbers(findLines("base").get(0)).get(0);
        List<String> states = findLines("registers");
        assertThat(states).hasSizeGreaterThan(35);
        try (PeFile image = PeFile.open(PROGRAM)) {
            FunctionTable table = FunctionTable.of(image, error -> {
                throw error;
            });
            AddressSpace space = AddressSpace.EMPTY.load(
                    base, base + image.readHeaderField(PeFile.SIZE_OF_IMAGE), CodeModule.of(base, table));
            StackTrace trace = new StackTrace(32);
            for (int step = 0; step < states.size(); step++) {
                List<Long> values = parseHexNumbers(states.get(step));
                RegisterSet registers = new RegisterSet().reset(values.get(16));
                for (int i = 0; i < 16; i++) {
                    registers.set(X64Register.values()[i].number(), values.get(i));
                }
                ByteSink stack = new ByteSink();
                parseHexNumbers(findLines("stack").get(step)).forEach(stack::u64);
                StackCopy memory =
                        new StackCopy().wrap(registers.get(X64Register.RSP.number()), stack.toArray(), stack.size());
                new WindowsWalker().walk(space, registers, memory, trace);
                assertThat(LongStream.of(trace.toArray()).boxed().toList())
                        .isEqualTo(parseHexNumbers(findLines("frames").get(step)).stream()
                                .filter(pc -> space.moduleAt(pc) != null)
                                .toList());
            }
        }
    }

    @Test
    void linkerPdbInlineStacksMatchLlvm() throws IOException {
        assertSameAsLlvm(PROGRAM);
    }

    @Test
    void convertedPdbInlineStacksMatchLlvm() throws IOException {
        Path object = TempFiles.createPath("windows.o");
        WindowsToolchain.createClangCommand(
                        "-O2", "-gdwarf", "-c", Project.resolveResource("stacks/windows.c"), "-o", object)
                .runForOutput();
        Path linked = TempFiles.createPath("dwarf.exe");
        WindowsToolchain.createLinkerCommand(linked, "/debug:dwarf", "/force:unresolved", object)
                .runForOutput();
        Path converted = TempFiles.createPath("threads.exe");
        Dvalin.run("pdb", linked, "-o", converted, "--inline-sites", "nested").orThrow();
        assertSameAsLlvm(converted);
    }

    private static void assertSameAsLlvm(Path program) throws IOException {
        try (PeFile image = PeFile.open(program);
                PdbSymbolizer pdb = PdbSymbolizer.open(program.resolveSibling("threads.pdb"))) {
            PeSection text = image.findSection(".text");
            long start = image.imageBase() + text.rva();
            List<Long> addresses = LongStream.range(start, start + text.size())
                    .filter(address ->
                            !pdb.findFrames(text.number(), address - start).isEmpty())
                    .boxed()
                    .toList();
            List<List<ExternalPdbReader.ReportedFrame>> actual = addresses.stream()
                    .map(address -> pdb.findFrames(text.number(), address - start).stream()
                            .map(MinidumpStacksTest::toLlvmFrame)
                            .toList())
                    .toList();
            assertThat(actual).hasSizeGreaterThan(1000).anyMatch(frames -> frames.size() > 1);
            List<List<ExternalPdbReader.ReportedFrame>> expected =
                    ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(program, addresses);
            for (int i = 0; i < actual.size(); i++) {
                assertThat(actual.get(i)).as("at %x", addresses.get(i)).isEqualTo(expected.get(i));
            }
        }
    }

    private static ExternalPdbReader.ReportedFrame toLlvmFrame(PdbFrame frame) {
        return new ExternalPdbReader.ReportedFrame(
                frame.function(), frame.file() == null ? "" : frame.file(), frame.line());
    }
}
