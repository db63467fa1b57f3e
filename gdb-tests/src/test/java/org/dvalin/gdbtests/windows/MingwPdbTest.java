package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.LongStream;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.PdbFile;
import org.junit.jupiter.api.Test;

/** Conversion of DWARF that is incomplete, contradictory or in a separate file. */
class MingwPdbTest {
    private static final String OBJCOPY = "x86_64-w64-mingw32-objcopy";
    private static final Path SQUARE = TempFiles.write("square.c", """
            #include <stdio.h>
            static int square(int value) { return value * value + 1; }
            int main(int count, char **arguments) { printf("%d", square(count)); }
            """);

    private static Path compileProgram(Object... arguments) {
        Path image = TempFiles.createPath("app.exe");
        Tool.of(WindowsToolchain.GCC, "-g", arguments, "-o", image).runForOutput();
        return image;
    }

    private static Path convertToPdb(Path input) {
        Path output = TempFiles.createPath("converted.exe");
        Dvalin.run("pdb", input, "-o", output).orThrow();
        return output;
    }

    private static long findSymbol(Path image, String name) {
        return Tool.of("x86_64-w64-mingw32-nm", image)
                .runForOutput()
                .lines()
                .filter(line -> line.endsWith(" " + name))
                .mapToLong(line -> Long.parseLong(line.substring(0, line.indexOf(' ')), 16))
                .findFirst()
                .orElseThrow();
    }

    /** Returns the frames that llvm-symbolizer finds at an address, as {@code function file:line}. */
    private static List<String> symbolizeAddress(Path image, long address) throws IOException {
        return ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(image, List.of(address)).get(0).stream()
                .map(frame -> frame.function() + " " + Path.of(frame.file()).getFileName() + ":" + frame.line())
                .toList();
    }

    @Test
    void inlinedCallWithoutAbstractOriginKeepsItsLines() throws IOException {
        Path image = compileProgram("-O2", "-flto", SQUARE);
        Path converted = convertToPdb(image);
        long main = findSymbol(image, "main");
        assertThat(symbolizeAddress(converted, main)).containsExactly("main square.c:3");
        List<Long> addresses = LongStream.range(main, main + 32).boxed().toList();
        assertThat(getLines(converted, addresses))
                .isEqualTo(getLines(image, addresses))
                .contains(List.of(2, 3));
        assertThat(symbolizeAddress(converted, findSymbol(image, "printf.constprop.0"))
                        .get(0))
                .startsWith("printf");
    }

    private static List<List<Integer>> getLines(Path image, List<Long> addresses) throws IOException {
        return ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(image, addresses).stream()
                .map(frames -> frames.stream()
                        .map(ExternalPdbReader.ReportedFrame::line)
                        .toList())
                .toList();
    }

    @Test
    void assemblyFunctionsHaveLines() throws IOException {
        Path image = compileProgram(SQUARE, TempFiles.write("scale.s", """
                .globl triple, quadruple
                triple: leal (%rcx,%rcx,2), %eax
                ret
                quadruple: leal (,%rcx,4), %eax
                ret
                """));
        Path converted = convertToPdb(image);
        assertThat(symbolizeAddress(converted, findSymbol(image, "triple"))).containsExactly("triple scale.s:2");
        assertThat(symbolizeAddress(converted, findSymbol(image, "triple") + 3)).containsExactly("triple scale.s:3");
        assertThat(symbolizeAddress(converted, findSymbol(image, "quadruple"))).containsExactly("quadruple scale.s:4");
    }

    @Test
    void thunkHasItsNameAndLine() throws IOException {
        Path image = compileProgram("-fno-rtti", "-fno-exceptions", TempFiles.write("thunk.cpp", """
                struct First { virtual int first() { return 1; } };
                struct Second { virtual int second() { return 2; } };
                struct Both : First, Second { int second() override; };
                int Both::second() { return 3; }
                int main() { Both both; Second *second = &both; return second->second(); }
                """));
        assertThat(symbolizeAddress(convertToPdb(image), findSymbol(image, "_ZThn8_N4Both6secondEv")))
                .containsExactly("non-virtual thunk to Both::second() thunk.cpp:3");
    }

    @Test
    void debugLinkIsFollowedAndChecked() throws IOException {
        Path full = compileProgram("-shared", SQUARE);
        Path debugFile = TempFiles.createPath("app.debug");
        Path stripped = debugFile.resolveSibling("app.dll");
        Tool.of(OBJCOPY, "--only-keep-debug", full, debugFile).runForOutput();
        Tool.of(OBJCOPY, "--strip-all", "--add-gnu-debuglink=" + debugFile, full, stripped)
                .runForOutput();
        Path converted = convertToPdb(stripped);
        assertThat(symbolizeAddress(converted, findSymbol(full, "square"))).containsExactly("square square.c:2");

        assertThat(Dvalin.run("pdb", stripped, "-o", debugFile).err()).contains("is the input's debug file");
        Files.write(debugFile, new byte[1], StandardOpenOption.APPEND);
        assertThat(Dvalin.run("pdb", stripped, "-o", converted).err()).contains("is not the debug file of");
        Files.delete(debugFile);
        assertThat(Dvalin.run("pdb", stripped, "-o", converted).err()).contains("app.debug, which is missing");
    }

    @Test
    void conflictingLocationsInAColdRangeLoseOnlyItsVariables() throws IOException {
        Path object = TempFiles.createPath("split.obj");
        WindowsToolchain.createClangCommand("-c", Project.resolveResource("windows/split-function.s"), "-o", object)
                .runForOutput();
        Path converted = convertToPdb(WindowsToolchain.link("/debug:dwarf", object));
        assertThat(symbolizeAddress(converted, WindowsToolchain.TEXT)).containsExactly("split split.c:10");
        assertThat(symbolizeAddress(converted, WindowsToolchain.TEXT + 16))
                .singleElement()
                .asString()
                .matches("split.* split.c:20");
        assertThat(Tool.of("llvm-pdbutil-19", "dump", "--symbols", PdbFile.beside(converted))
                        .runForOutput())
                .containsOnlyOnce("S_DEFRANGE_REGISTER");
    }
}
