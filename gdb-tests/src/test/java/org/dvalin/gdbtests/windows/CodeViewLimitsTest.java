package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.Primitive.INT;
import static org.dvalin.testing.windows.ExternalPdbReader.LLDB;
import static org.dvalin.testing.windows.ExternalPdbReader.LLVM_SYMBOLIZER;
import static org.dvalin.testing.windows.WindowsToolchain.TEXT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.UnitLayout;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Scope;
import org.dvalin.model.Target;
import org.dvalin.model.X64Register;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each test exceeds a limit of CodeView, COFF or PDB. */
class CodeViewLimitsTest {
    private static final Address START = Address.symbol("code");
    private static final Path CODE = WindowsToolchain.assembleBlankCode("code", 1 << 20);

    private final ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64);

    private Method defineMethod(String owner, String name) {
        return program.defineMethod(program.defineClass(owner, c -> c.source("/" + owner + ".java")), name, m -> {});
    }

    private static String dumpPdb(Path image, String... options) {
        return Tool.of("llvm-pdbutil-19", "dump", options, PdbFile.beside(image))
                .runForOutput();
    }

    @ParameterizedTest
    @EnumSource
    void namesTooLongForARecordStayDistinctAndAreReported(PdbProducer producer) throws IOException {
        String longName = "n".repeat(60_000);
        String tooLong = "é".repeat(40_000);
        List<Method> methods =
                List.of(defineMethod("A", longName), defineMethod("B", tooLong + 1), defineMethod("C", tooLong + 2));
        for (int i = 0; i < 3; i++) {
            program.code(methods.get(i), START.plus(16L * i), 16, code -> {});
        }
        List<String> names = LLVM_SYMBOLIZER
                .readFrames(
                        producer.buildImage(program.build(), CODE, InlineSites.FLAT),
                        List.of(TEXT, TEXT + 16, TEXT + 32))
                .stream()
                .map(stack -> stack.get(0).function().substring(3))
                .toList();
        assertThat(names).doesNotHaveDuplicates().startsWith(longName);
        assertThat(names.get(1)).matches("é{32000,}#[-0-9a-f]{36}");
        assertThat(Emitter.withDefaults()
                        .emit(program.build(), CoffObject.at(TempFiles.createPath("a.obj")))
                        .messages())
                .singleElement()
                .asString()
                .contains("names too long");
    }

    @ParameterizedTest
    @EnumSource
    void splitsFieldListExceedingRecordSize(PdbProducer producer) throws IOException {
        ClassRef wide =
                program.defineClass("Wide", c -> IntStream.range(0, 9000).forEach(i -> c.field("f" + i, INT, 4 * i)));
        for (int i = 0; i < 9000; i++) {
            ClassRef parameter = ClassRef.of("P" + i);
            program.defineMethod(wide, "put", m -> m.parameter("p", parameter));
        }
        program.code(defineMethod("Main", "main"), START, 16, code -> {});
        Path image = producer.buildImage(program.build(), CODE, InlineSites.FLAT);
        // lldb reads only the first record of a list, so this follows the class's references with llvm-pdbutil.
        Matcher name = Pattern.compile("`Wide`\\s+original type = (\\w+)").matcher(dumpPdb(image, "-globals"));
        assertThat(name.find()).isTrue();
        String types = dumpPdb(image, "-type-index=" + name.group(1), "-dependents");
        assertThat(types.lines().filter(line -> line.contains("LF_MEMBER"))).hasSize(9000);
        assertThat(types.lines().filter(line -> line.contains("- Method"))).hasSize(9000);
        assertThat(types.contains("`f8999`, Type = 0x0074 (int), offset = 35996"))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"LINKER,NESTED", "DIRECT,NESTED", "DIRECT,FLAT"})
    void splitsInlineSiteExceedingRecordSize(PdbProducer producer, InlineSites layout) throws IOException {
        Method host = defineMethod("Host", "run");
        Method outer = defineMethod("Outer", "outer");
        Method inner = defineMethod("Inner", "inner");
        int rows = 24_000;
        ExpectedStacks stacks = new ExpectedStacks();
        program.code(host, START, 20 * rows, code -> {
            Scope inOuter = code.inline(code.root(), outer, 7);
            Scope inInner = code.inline(inOuter, inner, 8);
            for (int row = 0; row < rows; row++) {
                int line = 1 + row * 7919 % 100_000;
                boolean deep = row % 100 != 0;
                code.line(20 * row, deep ? inInner : inOuter, line);
                ReportedFrame root = new ReportedFrame("Host::run", "/Host.java", 7);
                ReportedFrame middle = new ReportedFrame("Outer::outer", "/Outer.java", deep ? 8 : line);
                ReportedFrame leaf = new ReportedFrame("Inner::inner", "/Inner.java", line);
                stacks.add(
                        TEXT + 20L * row + 19L * (row % 2), deep ? List.of(leaf, middle, root) : List.of(middle, root));
            }
        });
        Path image = producer.buildImage(program.build(), CODE, layout);
        assertThat(dumpPdb(image, "-symbols").lines().filter(line -> line.contains("(Inner::inner)")))
                .hasSizeGreaterThan(1);
        stacks.sampleEvery(7).assertReportedBy(LLDB, image, layout);
        stacks.sampleEvery(101).assertReportedBy(LLVM_SYMBOLIZER, image, layout);
    }

    @ParameterizedTest
    @EnumSource
    void splitsVariableRangeExceedingMaxLength(PdbProducer producer) throws IOException {
        Method run = program.defineMethod(program.defineClass("Long", c -> {}), "run", m -> m.local("kept", INT));
        program.code(run, START, 200_000, code -> {
            code.variable(code.root(), run.variable("kept"), 10, 199_000, Location.memory(X64Register.RBP, 12));
        });
        Path image = producer.buildImage(program.build(), CODE, InlineSites.FLAT);
        for (int offset : List.of(198_999, 199_000)) {
            String found = ExternalPdbReader.createLldbCommand(image, "-o", "image lookup -v -a " + (TEXT + offset))
                    .runForOutput();
            assertThat(found.contains("RBP+12")).as(found).isEqualTo(offset < 199_000);
        }
        assertThat(dumpPdb(image, "-symbols")).contains("0001:0010,+61440", "0001:61450,+61440", "0001:122890,+61440");
    }

    /** The relocation count also overflows the section header field, for both the symbols and the function table. */
    @ParameterizedTest
    @CsvSource({"LINKER,CLASS", "DIRECT,CLASS", "DIRECT,SINGLE"})
    void supportsMoreThan65535ClassesAndFiles(PdbProducer producer, UnitLayout units) throws IOException {
        int count = 66_000;
        ExpectedStacks stacks = new ExpectedStacks();
        for (int i = 0; i < count; i++) {
            int line = i + 1;
            program.code(defineMethod("C" + i, "m"), START.plus(8L * i), 8, code -> {
                code.line(0, code.root(), line).frame().allocate(4, 8);
            });
            stacks.add(TEXT + 8L * i, new ReportedFrame("C" + i + "::m", "/C" + i + ".java", line));
        }
        Path image = producer.buildImage(Emitter.withDefaults().units(units), program.build(), CODE, InlineSites.FLAT);
        stacks.sampleEvery(13_199).assertReportedBy(LLVM_SYMBOLIZER, image, InlineSites.FLAT);
        if (producer == PdbProducer.DIRECT) {
            assertThat(dumpPdb(image, "-files").lines().filter(line -> line.endsWith(".java")))
                    .hasSize(count);
        }
        assertThat(Tool.of("llvm-readobj-19", "--file-headers", image).runForOutput())
                .contains("ExceptionTableSize: 0x%X".formatted(12 * count));
    }

    @Test
    void supportsExactly65535Relocations() throws IOException {
        int count = 0xffff / 3;
        Method method = defineMethod("C", "m");
        for (int i = 0; i < count; i++) {
            program.code(method, START.plus(8L * i), 8, code -> code.frame().allocate(4, 8));
        }
        Path image = PdbProducer.LINKER.buildImage(program.build(), CODE, InlineSites.FLAT);
        assertThat(Tool.of("llvm-readobj-19", "--unwind", image).runForOutput())
                .contains("StartAddress: (0x%X)".formatted(TEXT), "EndAddress: (0x%X)".formatted(TEXT + 8L * count));
    }
}
