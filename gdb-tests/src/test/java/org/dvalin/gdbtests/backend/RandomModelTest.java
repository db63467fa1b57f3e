package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.emitter.UnitLayout;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesReader;
import org.dvalin.reader.json.JsonLinesWriter;
import org.dvalin.rewriter.Attachment;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.RandomProgram;
import org.dvalin.testing.RandomProgram.SourceFrame;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.writer.elf.object.ElfObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Property tests on random programs. The seed also selects the linker, output mode, architecture and options. */
class RandomModelTest {
    private static final int[] DEPTHS = {Emitter.UNLIMITED, 0, Emitter.UNLIMITED, 3, 1};

    static IntStream listSeeds() {
        return IntStream.range(0, 16);
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void llvmSymbolizerMatchesModelAtEveryAddress(int seed) throws IOException {
        RandomProgram random = RandomProgram.createSmall(seed);
        Target target = seed < 9 ? Target.LINUX_X86_64 : Target.LINUX_AARCH64;
        Linker linker = Linker.values()[seed % 3];
        int depth = DEPTHS[seed % DEPTHS.length];
        Emitter emitter = Emitter.withDefaults()
                .maxInlineDepth(depth)
                .units(seed % 7 == 6 ? UnitLayout.SINGLE : UnitLayout.CLASS);
        Program program = random.build(target, RandomProgram::getOwnSymbolAddress);
        Path object = TempFiles.createPath("random.o");
        Path linked = TempFiles.createPath("attached");
        switch (seed % 4) {
            case 0 -> {
                emitter.emit(program, ElfObject.at(object).withCode(createMachineCode(random)));
                linked = linker.link(target, "-shared", object);
            }
            case 1 -> {
                emitter.emit(program, ElfObject.at(object).including(assemble(random, target, ".local")));
                linked = linker.link(target, "-shared", object);
            }
            case 2 -> {
                emitter.emit(program, ElfObject.at(object));
                linked = linker.link(
                        target, "-e", RandomProgram.getSymbolName(0), object, assemble(random, target, ".globl"));
            }
            default ->
                emitter.emit(
                        program,
                        Attachment.to(linker.link(target, "-shared", assemble(random, target, ".local")), linked));
        }
        assertStacks(random, linked, depth);
        assertThat(Tool.of("llvm-dwarfdump-19", "--verify", linked).run().out()).contains("No errors.");
    }

    private static void assertStacks(RandomProgram random, Path linked, int depth) throws IOException {
        Map<String, Long> symbols = Linker.readSymbols(linked);
        List<String> expected = new ArrayList<>();
        StringBuilder addresses = new StringBuilder();
        for (int range = 0; range < random.getRangeCount(); range++) {
            long address = symbols.get(RandomProgram.getSymbolName(range));
            for (List<SourceFrame> stack : random.computeStacks(range)) {
                String frames = stack.subList(Math.max(0, stack.size() - 1 - depth), stack.size()).stream()
                        .map(frame -> frame.method().replaceFirst(".*::", "") + " " + frame.file() + ":" + frame.line())
                        .collect(Collectors.joining(" "));
                // Rows are 4-byte aligned, so probe the first and last byte of each word.
                for (long probe : new long[] {address, address + 3}) {
                    addresses.append("0x").append(Long.toHexString(probe)).append('\n');
                    expected.add(frames);
                }
                address += 4;
            }
        }
        // With full names, llvm-symbolizer would name the outermost frame after its symbol.
        String[] results = Tool.of("llvm-symbolizer-19", "--functions=short", "--relativenames", "--obj", linked)
                .input(addresses.toString())
                .runForOutput()
                .replaceAll("(?m):0$", "")
                .split("\n\n", 0);
        assertThat(results).hasSameSizeAs(expected);
        for (int i = 0; i < results.length; i++) {
            assertThat(results[i].replace('\n', ' ')).as("probe %d", i).isEqualTo(expected.get(i));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void outputIsIndependentOfSubmissionOrder(int seed) throws IOException {
        RandomProgram random = RandomProgram.createSmall(seed);
        List<Path> objects = new ArrayList<>();
        for (int threads = 1; threads <= 4; threads++) {
            Program program = random.build(
                    Target.LINUX_X86_64,
                    seed % 2 == 0 ? RandomProgram::getOwnSymbolAddress : random::getBlockAddress,
                    threads,
                    threads);
            objects.add(emitObject(program, threads));
        }
        assertThat(objects).allSatisfy(object -> assertThat(object).hasSameBinaryContentAs(objects.get(0)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void jsonLinesRoundTripIsLossless(int seed) throws IOException {
        // Large enough to be read in several chunks.
        RandomProgram random = new RandomProgram(seed, 10, 60, 3000);
        Program program = random.build(
                seed % 2 == 0 ? Target.LINUX_X86_64 : Target.LINUX_AARCH64, RandomProgram::getOwnSymbolAddress);
        byte[] text = writeJsonLines(program);
        Program read = JsonLinesReader.read(new ByteArrayInputStream(text), "model", Workers.onAllCores());
        assertThat(writeJsonLines(read)).isEqualTo(text);
        assertThat(emitObject(read, 2)).hasSameBinaryContentAs(emitObject(program, 2));
    }

    @Test
    void dumpAndAttachPreservesStacks() throws IOException {
        RandomProgram random = RandomProgram.createSmall(7);
        Path object = TempFiles.createPath("random.o");
        Emitter.withDefaults()
                .emit(
                        random.build(Target.LINUX_X86_64, RandomProgram::getOwnSymbolAddress),
                        ElfObject.at(object).withCode(createMachineCode(random)));
        Path linked = Linker.BFD.link(Target.LINUX_X86_64, "-shared", object);
        String dump = Dvalin.run("dump", linked).orThrow().out();
        Tool.of("strip", "--strip-debug", linked).runForOutput();
        Dvalin.run("emit", TempFiles.write("model.jsonl", dump), "--attach", linked, "--in-place")
                .orThrow();
        assertStacks(random, linked, Emitter.UNLIMITED);
        assertThat(Dvalin.run("dump", linked).orThrow().out()).isEqualTo(dump);
    }

    @Test
    void inlinedCallsAndRowsAddNoRelocations() throws IOException {
        long[] counts = new long[2];
        for (int i = 0; i < counts.length; i++) {
            Program program = new RandomProgram(1, 4, 16, i == 0 ? 2_000 : 40_000)
                    .build(Target.LINUX_X86_64, RandomProgram::getOwnSymbolAddress);
            counts[i] = Tool.of("readelf", "-rW", emitObject(program, 2))
                    .runForOutput()
                    .lines()
                    .filter(line -> line.contains("R_X86_64"))
                    .count();
        }
        assertThat(counts[0]).isPositive();
        assertThat(counts[1]).isLessThan(counts[0] + 32);
    }

    private static Path emitObject(Program program, int threads) throws IOException {
        Path object = TempFiles.createPath("random.o");
        Emitter.withDefaults().threads(threads).emit(program, ElfObject.at(object));
        return object;
    }

    private static byte[] writeJsonLines(Program program) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        JsonLinesWriter.write(program, Workers.onAllCores(), text::write);
        return text.toByteArray();
    }

    private static List<MachineCode> createMachineCode(RandomProgram random) {
        return IntStream.range(0, random.getRangeCount())
                .mapToObj(range ->
                        new MachineCode(RandomProgram.getSymbolName(range), new byte[random.getRangeSize(range)]))
                .toList();
    }

    /** Assembles the ranges in reverse order into several sections, so that link order differs from model order. */
    private static Path assemble(RandomProgram random, Target target, String binding) {
        StringBuilder source = new StringBuilder(".section .note.GNU-stack,\"\"\n");
        for (int range = random.getRangeCount() - 1; range >= 0; range--) {
            String symbol = RandomProgram.getSymbolName(range);
            source.append(".section .text.s%d,\"ax\"\n".formatted(range % 5));
            source.append("%s %s\n%s: .zero %d\n".formatted(binding, symbol, symbol, random.getRangeSize(range)));
        }
        Path object = TempFiles.createPath("code.o");
        String assembler = target == Target.LINUX_AARCH64 ? "aarch64-linux-gnu-as" : "as";
        Tool.of(assembler, "-o", object).input(source.toString()).runForOutput();
        return object;
    }
}
