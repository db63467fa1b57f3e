package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.fuzz.Seeds;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;

/** Corrupt inputs that once crashed a command, exhausted its heap, or caused an error without a file name. */
class FuzzRegressionTest {
    private static final String SMALL_HEAP = "16m";

    @Test
    void hugeMethodSizeFitsInSmallHeap() {
        Path image = Seeds.buildGraalImage(".quad size, .Lend;", ".quad size, .Lend + 0x70000000;");

        CommandResult result = Dvalin.withHeap(SMALL_HEAP, "dump", image).run();

        assertThat(result.orThrow().out()).contains("shop.Cart");
    }

    @Test
    void rejectsHugeUncompressedSizeInSmallHeap() throws IOException {
        Path image = Seeds.buildCProgram("gcc", "-g", "-gz");
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(image)).order(ByteOrder.LITTLE_ENDIAN);
        int sizeField;
        try (ElfFile elf = ElfFile.open(image)) {
            sizeField = (int) elf.findSection(".debug_info").offset() + 8;
        }
        for (long size : new long[] {2_000_000_000L, 3_000_000_000L}) {
            Files.write(image, bytes.putLong(sizeField, size).array());

            assertRejected(
                    Dvalin.withHeap(SMALL_HEAP, "rewrite", image, "--in-place").run(), image + ": .debug_info: ");
        }
    }

    @Test
    void rejectsExcessiveInlineDepthInSmallHeap() {
        String call = ".byte 15; .long .Linlined - .Lunit; .quad .Ltwo, .Lleave; .long 1, 31\n";
        Path image = Seeds.buildGraalImage(".byte 0, 0, 0\n", ".rept 100000\n" + call + ".endr\n.skip 100003\n");

        assertRejected(
                Dvalin.withHeap(SMALL_HEAP, "rewrite", image, "--in-place").run(), "the limit of 1000");
    }

    @Test
    void rejectsAttributeCodeThatOverflowsInt() {
        Path image = Seeds.buildGraalImage("shape 2, 0x24, 0, 3,", "shape 2, 0x24, 0, 0x80000003,");

        assertRejected(rewriteInPlace(image), image + ": .debug_abbrev+0x");
    }

    @Test
    void truncatedStaticLocationErrorNamesFile() {
        Path image = Seeds.buildGraalImage(".byte 2, 0x7e, 0x38", ".byte 2, 0x7e, 0x80");

        assertRejected(rewriteInPlace(image), image + ": .debug_info+0x");
    }

    @Test
    void writerErrorNamesModelFile() {
        String dumped = Dvalin.run("dump", Seeds.buildGraalImage()).orThrow().out();
        Path model = TempFiles.write("model.jsonl", dumped);

        CommandResult result =
                Dvalin.run("emit", model, "--attach", Seeds.buildCProgram("gcc", "-Wl,-Ttext=0x800000"), "--in-place");

        assertRejected(result, "dvalin: " + model + ": shop.Cart::total");
    }

    @Test
    void rejectsLongPointerChainResolvedIncrementally() {
        // Each pointer type references the previous one, and its typedef makes the reader resolve them in that order.
        String chain = """
                .set last, . - .Lunit
                .byte 5, 8; .quad INT
                .rept 20000
                .set next, . - .Lunit
                .byte 8, 8; .long last
                .byte 20; .asciz "T"; .long next
                .set last, next
                .endr
                """;
        Path image = Seeds.buildGraalImage(
                "shape 19,", "shape 20, 0x16, 0, 3, 0x08, 0x49, 0x13\nshape 19,", ".Linlined:", chain + ".Linlined:");

        assertRejected(rewriteInPlace(image), "nest deeper than the limit of 255");
    }

    @Test
    void rejectsHugeClassFileAttributeInSmallHeap() throws IOException {
        // No fields or methods, and one attribute with its length.
        Path root = writeCartClass("()V", "0000" + "0000" + "0001" + "0001" + "70000000");

        CommandResult result = Dvalin.withHeap(SMALL_HEAP, "dump", Seeds.buildGraalImage(), "--class-path", root)
                .run();

        assertRejected(result, root + ": shop/Cart.class: a corrupt class file");
    }

    @Test
    void rejectsFieldWithMethodDescriptor() throws IOException {
        // One field, whose name is the class's and whose descriptor is the third constant.
        Path root = writeCartClass("()V", "0001" + "0001" + "0001" + "0003" + "0000" + "0000" + "0000");
        assertRejected(
                Dvalin.run("dump", Seeds.buildGraalImage(), "--class-path", root), "Cart.class: a corrupt class file");
    }

    @Test
    void rejectsFieldWithoutName() throws IOException {
        // One static field, whose name is constant 0.
        Path root = writeCartClass("I", "0001" + "0008" + "0000" + "0003" + "0000" + "0000" + "0000");
        assertRejected(
                Dvalin.run("dump", Seeds.buildGraalImage(), "--class-path", root), "Cart.class: a corrupt class file");
    }

    @Test
    void symbolizesMinidumpFromCompressedDwarf() throws IOException {
        Path image = Seeds.buildPe();
        Tool.of("x86_64-w64-mingw32-objcopy", "--compress-debug-sections", image)
                .runForOutput();
        try (PeFile file = PeFile.open(image)) {
            assertThat(file.findSection(".debug_info")).isNull();
        }
        assertThat(Dvalin.run("stacks", Seeds.writeMinidump(image)).orThrow().out())
                .contains("tiny.c:");
    }

    @Test
    void corruptNonJavaUnitOmitsOnlyGdbIndex() throws IOException {
        ElfPatch patch = new ElfPatch(Seeds.buildGraalImage());
        ByteBuffer lists = patch.getSectionBytes(".debug_rnglists");
        // The kind of the first entry in the second table, which is the C unit's.
        lists.put(4 + lists.getInt(0) + 12, (byte) 0x7f);
        try (ElfFile valid = ElfFile.open(Dvalin.rewrite(Seeds.buildGraalImage()));
                ElfFile corrupt = ElfFile.open(Dvalin.rewrite(patch.save()))) {
            assertThat(valid.findSection(".gdb_index")).isNotNull();
            assertThat(corrupt.findSection(".gdb_index")).isNull();
        }
    }

    /**
     * Returns a class path root with the class of {@link Seeds#buildGraalImage}. {@code members} is hex, starting at
     * fields_count.
     */
    private static Path writeCartClass(String descriptor, String members) throws IOException {
        Path root = TempFiles.createDirectory();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        // Version 61 and three constants: the name, the class of that name, and a descriptor.
        out.write(HexFormat.of().parseHex("cafebabe" + "0000003d" + "0004" + "01"));
        out.writeUTF("shop/Cart");
        out.write(HexFormat.of().parseHex("070001" + "01"));
        out.writeUTF(descriptor);
        // Flags, this class, and no superclass or interfaces.
        out.write(HexFormat.of().parseHex("0001" + "0002" + "0000" + "0000" + members));
        Files.write(Files.createDirectory(root.resolve("shop")).resolve("Cart.class"), bytes.toByteArray());
        return root;
    }

    private static CommandResult rewriteInPlace(Path image) {
        return Dvalin.run("rewrite", image, "--in-place");
    }

    private static void assertRejected(CommandResult result, String text) {
        assertThat(result.status()).as("%s", result).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains(text);
    }
}
