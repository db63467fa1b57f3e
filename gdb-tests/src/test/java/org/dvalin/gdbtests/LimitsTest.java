package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.fuzz.Seeds;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.WindowsToolchain;
import org.junit.jupiter.api.Test;

/** Each input just exceeds a limit of {@code docs/limits.md}, or would need far more memory than its file size. */
class LimitsTest {
    private static final String SMALL_HEAP = "24m";
    private static final long TWO_GIB = 1L << 31;
    private static final String EXPANSION_ERROR = "expand it past the limit of 16 times its size";
    private static final String LONG_STRING =
            ".pushsection .debug_str; .Llong: .fill 1 << 20, 1, 65; .byte 0; .popsection\n";
    private static final String END_OF_CODE = ".byte 0, 0, 0\n";
    private static final String CLASS = "{'record':'class','name':'A'}\n";

    @Test
    void rewritesUnitsAtOffsetsAbove2GiB() throws IOException {
        ElfPatch patch = new ElfPatch(Seeds.buildGraalImage(
                ".long .Ltotal", ".long 0x80000000 + .Ltotal", ".long .Lsize", ".long 0x80000000 + .Lsize"));
        ByteBuffer ranges = patch.getSectionBytes(".debug_aranges");
        for (int set = 0; set < ranges.capacity(); set += 4 + ranges.getInt(set)) {
            ranges.putInt(set + 6, ranges.getInt(set + 6) + (int) TWO_GIB);
        }
        Path image = patch.saveSparse(".debug_info", TWO_GIB, 0);
        Dvalin.withHeap(SMALL_HEAP, "rewrite", image, "--in-place").run().orThrow();

        ElfPatch expected = new ElfPatch(Dvalin.rewrite(Seeds.buildGraalImage()));
        for (String section : new String[] {".debug_info", ".debug_aranges"}) {
            assertThat(new ElfPatch(image).getSectionBytes(section)).isEqualTo(expected.getSectionBytes(section));
        }
    }

    @Test
    void rejectsUnitLargerThan2GiB() throws IOException {
        ElfPatch patch = new ElfPatch(Seeds.buildGraalImage());
        ByteBuffer units = patch.getSectionBytes(".debug_info");
        int last = 0;
        while (last + 4 + units.getInt(last) < units.capacity()) {
            last += 4 + units.getInt(last);
        }
        units.putInt(last, units.getInt(last) + (int) TWO_GIB);
        Path image = patch.saveSparse(".debug_info", 0, TWO_GIB);
        assertRewriteRejects(image, "larger than the limit of 2 GiB");
        assertCommandRejects("the unit is larger than the limit of 2 GiB", "verify", image);
    }

    @Test
    void diesSharingLongStringFitInSmallHeap() {
        Path image =
                linkImageWithDies("0x24, 0, 0x6e, 0x0e", LONG_STRING + ".rept 5000; .byte 20; .long .Llong; .endr");
        Dvalin.withHeap(SMALL_HEAP, "rewrite", image, "--in-place").run().orThrow();

        assertThat(Dvalin.run("dump", image).orThrow().out())
                .isEqualTo(Dvalin.run("dump", Dvalin.rewrite(Seeds.buildGraalImage()))
                        .orThrow()
                        .out());
    }

    @Test
    void symbolsSharingLongNameFitInSmallHeap() throws IOException {
        String labels = "A".repeat(1 << 20) + ":\n" + joinItems(5000, "", i -> "s" + i + ":\n");
        ElfPatch patch = new ElfPatch(Seeds.buildGraalImage(".Lend:", labels + ".Lend:"));
        ByteBuffer names = patch.getSectionBytes(".strtab");
        int name = IntStream.range(0, names.capacity())
                .filter(offset -> names.get(offset) == 'A')
                .findFirst()
                .orElseThrow();
        ByteBuffer symbols = patch.getSectionBytes(".symtab");
        for (int offset = 0; offset < symbols.capacity(); offset += ElfSymbol.SIZE) {
            symbols.putInt(offset, name);
        }
        assertThat(Dvalin.withHeap(SMALL_HEAP, "symbolize", patch.save(), "0x401000")
                        .runForOutput())
                .contains("Cart.java:20");
    }

    @Test
    void rejectsStringSuffixesExceedingExpansionLimit() {
        String entries = ".set n, 0; .rept 5000; .byte 20; .long .Llong + n; .set n, n + 1; .endr";
        Path image = linkImageWithDies("0x24, 0, 0x6e, 0x0e", LONG_STRING.replace("1 << 20", "1 << 18") + entries);
        assertRewriteRejects(image, ".debug_str: shared references " + EXPANSION_ERROR);
    }

    @Test
    void rejectsSharedRangeListExceedingExpansionLimit() {
        Path image = Seeds.buildGraalImage(
                "shape 19,",
                "shape 20, 0x1d, 0, 0x31, 0x13, 0x55, 0x17\nshape 19,",
                END_OF_CODE,
                ".byte 0, 0; .rept 5000; .byte 20; .long .Linlined - .Lunit, .Llong; .endr; .byte 0\n",
                ".Lranges:",
                ".Llong: .rept 2000; .byte 7; .quad total; .byte 1; .endr; .byte 0\n.Lranges:");
        CommandResult result =
                Dvalin.withHeap("96m", "symbolize", image, "0x401000").run();
        assertRejected(result, EXPANSION_ERROR);
    }

    @Test
    void rejectsOversizedString() {
        Path image = linkImageWithDies("0x24, 0, 3, 0x08", ".byte 20; .fill 1 << 24, 1, 65; .byte 0");
        assertRejected(Dvalin.withHeap("64m", "dump", image).run(), "longer than the limit of 16 MiB");
    }

    @Test
    void rejectsOversizedPath() {
        assertRewriteRejects(
                Seeds.buildGraalImage("\"shop\"", '"' + "d/".repeat(2049) + '"'), "limit of 4096 characters");
    }

    @Test
    void rejectsTooManyAttributes() {
        assertRewriteRejects(linkImageWithDies("0x24, 0" + ", 0x3c, 0x19".repeat(128), ""), "the limit of 127");
    }

    @Test
    void rejectsDeeplyNestedDeclarations() {
        Path image = linkImageWithDies("0x13, 1, 3, 0x08", ".rept 300; .byte 20; .asciz \"S\"; .endr; .skip 300");
        assertRewriteRejects(image, "nested more than 16 deep");
        assertCommandRejects("the limit of 256", "verify", image, "--against", image);
    }

    @Test
    void rejectsDeeplyNestedDies() {
        Path image = linkImageWithDies("0x0b, 1, 0x3c, 0x19", ".fill 70000, 1, 20; .skip 70000");
        assertRejected(Dvalin.withHeap("48m", "verify", image).run(), "the limit of 65536");
    }

    @Test
    void rejectsLongPointerChain() {
        String chain = ".byte 20; .asciz \"T\"; .rept 101; .long . + 4 - .Lunit; .byte 8, 8; .endr;"
                + " .long . + 4 - .Lunit; .byte 5, 8; .quad INT";
        assertRewriteRejects(linkImageWithDies("0x16, 0, 3, 0x08, 0x49, 0x13", chain), "the limit of 100");
    }

    @Test
    void rejectsTooManyRememberedFrameStates() {
        assertRewriteRejects(
                Seeds.buildGraalImage(".Lcall:", ".rept 1025; .cfi_remember_state; .endr\n.Lcall:"),
                "more than 1024 frame states");
    }

    @Test
    void rejectsOversizedClassAndSourceFiles() throws IOException {
        Path root = TempFiles.createDirectory();
        Path packageDirectory = Files.createDirectory(root.resolve("shop"));
        createSparseFile(packageDirectory.resolve("Cart.class"), (64 << 20) + 1);
        createSparseFile(packageDirectory.resolve("Cart.java"), (64 << 20) + 1);
        Path image = Seeds.buildGraalImage();
        assertCommandRejects("64 MiB", "dump", image, "--class-path", root);
        assertCommandRejects("64 MiB", "sources", image, root, "-o", TempFiles.createPath("sources"));
    }

    @Test
    void rejectsOversizedModelLine() throws IOException {
        Path model = createSparseFile(TempFiles.createPath("model.jsonl"), 257 << 20);
        CommandResult result = Dvalin.withHeap("640m", "emit", model, "-o", TempFiles.createPath("out"))
                .run();
        assertRejected(result, "model.jsonl:1: the line is longer than the limit of 256 MiB");
    }

    @Test
    void rejectsDeeplyNestedJson() {
        assertEmitRejects("linux", "[".repeat(101) + "]".repeat(101), "exceeds the maximum allowed (100)");
    }

    @Test
    void rejectsModelExceedingCodeViewLimits() {
        String method =
                CLASS + "{'record':'method','id':1,'class':'A','name':'m','source':'A.java','variables':[%s]}\n";
        String code = method.formatted("") + "{'record':'code','method':1,'address':{'symbol':'m'},%s}";
        assertEmitRejects("windows", code.formatted("'size':536870912"), "limit of 512 MiB");
        assertEmitRejects(
                "windows", code.formatted("'size':4,'rows':[{'offset':0,'line':15732480}]"), "limit of 15732479");
        String parameters = joinItems(16_319, ",", i -> "{'kind':'parameter','name':'p" + i + "','type':'int'}");
        assertEmitRejects("windows", method.formatted(parameters), "the limit of 16318");
    }

    @Test
    void rejectsDeeplyNestedBlocksInPeImage() {
        Path source =
                TempFiles.write("deep.c", "void start(void)" + "{ int v;".repeat(2002) + "v = 1;" + "}".repeat(2002));
        Path image = TempFiles.createPath("app.exe");
        Tool.of(WindowsToolchain.GCC, "-g", "-nostdlib", "-Wl,-e,start", source, "-o", image)
                .runForOutput();
        assertCommandRejects("the limit of 2000", "pdb", image, "--in-place");
    }

    /**
     * Links an image whose Java unit has the additional DIEs {@code entries}. Abbreviation code 20 is {@code abbreviation}.
     */
    private static Path linkImageWithDies(String abbreviation, String entries) {
        return Seeds.buildGraalImage(
                "shape 19,", "shape 20, " + abbreviation + "\nshape 19,", ".Linlined:", entries + "\n.Linlined:");
    }

    private static String joinItems(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(separator));
    }

    private static Path createSparseFile(Path path, long size) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(size);
        }
        return path;
    }

    private static void assertEmitRejects(String system, String records, String limit) {
        String text = "{'record':'program','version':1,'target':'" + system + "_x86_64'}\n" + records;
        Path model = TempFiles.write("model.jsonl", text.replace('\'', '"'));
        assertCommandRejects(limit, "emit", model, "-o", model.resolveSibling("out"));
        assertThat(model.resolveSibling("out")).doesNotExist();
    }

    private static void assertRewriteRejects(Path image, String limit) {
        assertCommandRejects(limit, "rewrite", image, "-o", image.resolveSibling("out"));
        assertThat(image.resolveSibling("out")).doesNotExist();
    }

    private static void assertCommandRejects(String limit, Object... command) {
        assertRejected(Dvalin.withHeap(SMALL_HEAP, command).run(), limit);
    }

    /** Checks both streams, because {@code verify} reports an unreadable unit as a finding on standard output. */
    private static void assertRejected(CommandResult result, String limit) {
        assertThat(result.status()).as("%s", result).isEqualTo(1);
        assertThat(result.out() + result.err()).contains(limit);
        assertThat(result.err().lines()).hasSizeLessThan(2);
    }
}
