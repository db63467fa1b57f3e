package org.dvalin.writer.elf.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSection;
import net.fornwall.jelf.ElfSectionHeader;
import net.fornwall.jelf.ElfSegment;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.Address;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Edits of a {@link MinimalExecutable}, as jelf reads them. */
class ElfEditorLayoutTest {
    private static final int PT_LOAD = 1;
    private static final int PT_GNU_EH_FRAME = 0x6474e550;
    private static final int SHT_NOBITS = 8;

    @TempDir
    Path directory;

    private byte[] input = MinimalExecutable.assemble();
    private byte[] output;

    private interface Edit {
        ElfEditor apply(org.dvalin.formats.elf.ElfFile original) throws IOException;
    }

    private ElfFile applyEdit(Edit edit) throws IOException {
        Path path = Files.createTempFile(directory, "output", "");
        try (var original = org.dvalin.formats.elf.ElfFile.open(Files.write(directory.resolve("input"), input));
                FileChannel out = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            edit.apply(original).write(out);
        }
        output = Files.readAllBytes(path);
        return ElfFile.from(output);
    }

    private static ByteSource parseContent(String listing) {
        return ByteSource.of("content", HexListing.parse(listing));
    }

    private static List<String> listSectionNames(ElfFile file) {
        List<String> names = new ArrayList<>();
        for (int index = 1; index < file.e_shnum; index++) {
            names.add(file.getSection(index).header.getName());
        }
        return names;
    }

    private ElfFile addUnwindTables(boolean keepBuildId, String frames) throws IOException {
        return applyEdit(original -> {
            ElfEditor editor = new ElfEditor(original);
            new UnwindSegment(original, keepBuildId)
                    .addTo(List.of(editor), parseContent(frames), parseContent("bb*12"));
            return editor;
        });
    }

    private ElfFile addMethodSymbol(long address, String... removedSections) throws IOException {
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
        Method method = program.defineMethod(program.defineClass("A", type -> {}), "run", m -> m.linkageName("A_run"));
        program.code(method, Address.of(address), 3, code -> {});
        return applyEdit(original -> {
            ElfEditor editor = new ElfEditor(original).remove(List.of(removedSections)::contains);
            MethodSymbols.addTo(editor, program.build());
            return editor;
        });
    }

    @Test
    void replacingSectionKeepsItsIndexAndAllLoadedBytes() throws IOException {
        ElfFile file = applyEdit(original -> new ElfEditor(original).put(".debug_info", parseContent("aa*100")));
        assertThat(listSectionNames(file)).isEqualTo(listSectionNames(ElfFile.from(input)));
        assertBytes(file.getSection(3).getData(), "aa*100");
        assertBytes(file.firstSectionByName(".comment").getData(), "'note'");
        assertThat(Arrays.copyOfRange(output, 64, 0x150)).isEqualTo(Arrays.copyOfRange(input, 64, 0x150));
    }

    @Test
    void addedSectionHasRequestedAttributes() throws IOException {
        ElfFile file =
                applyEdit(original -> new ElfEditor(original).put(".debug_str", parseContent("'a' 00"), 0x30, 64, 1));
        ElfSection section = file.firstSectionByName(".debug_str");
        assertBytes(section.getData(), "'a' 00");
        assertThat(section.header.sh_flags).as("SHF_MERGE | SHF_STRINGS").isEqualTo(0x30);
        assertThat(section.header.sh_entsize).isOne();
        assertThat(section.header.sh_offset % 64).isZero();
    }

    @Test
    void strippingRenumbersLinksAndErasesContent() throws IOException {
        ElfFile file = applyEdit(SplitDebug::stripDebugInfo);
        assertThat(listSectionNames(file))
                .containsExactly(".note.gnu.build-id", ".text", ".comment", ".symtab", ".strtab", ".shstrtab");
        assertThat(file.getSymbolTableSection().header.sh_link).isEqualTo(5);
        assertThat(file.getELFSymbol("main").st_shndx).isEqualTo((short) 2);
        assertThat(new String(output, UTF_8)).doesNotContain("info");
    }

    @Test
    void loadedSectionsAreNeverRemoved() throws IOException {
        ElfFile file = applyEdit(original -> new ElfEditor(original).remove(name -> !name.isEmpty()));
        assertThat(listSectionNames(file)).containsExactly(".note.gnu.build-id", ".text", ".shstrtab");
        assertBytes(file.getSection(2).getData(), MinimalExecutable.TEXT);
    }

    @Test
    void trailerStaysAtEndOfFile() throws IOException {
        input = new ByteSink().bytes(input).bytes(HexListing.parse("'PK' 0506")).toArray();
        ElfFile file = applyEdit(SplitDebug::stripDebugInfo);
        assertBytes(Arrays.copyOfRange(output, (int) file.e_shoff + 64 * file.e_shnum, output.length), "'PK' 0506");
    }

    @Test
    void debugFileKeepsAddressesAndNotesButNoCode() throws IOException {
        ElfFile file = applyEdit(SplitDebug::extractDebugFile);
        ElfSectionHeader text = file.firstSectionByName(".text").header;
        assertThat(text.sh_type).isEqualTo(SHT_NOBITS);
        assertThat(text.sh_addr).isEqualTo(MinimalExecutable.TEXT_ADDRESS);
        assertThat(file.firstSegmentByType(PT_LOAD).p_memsz).isEqualTo(0x150);
        assertBytes(file.firstSectionByName(".note.gnu.build-id").getData(), MinimalExecutable.BUILD_ID_NOTE);
        assertBytes(file.firstSectionByName(".debug_info").getData(), "'info'");
    }

    @Test
    void joiningRestoresDebugInfoAndSymbols() throws IOException {
        applyEdit(SplitDebug::extractDebugFile);
        try (var debug = org.dvalin.formats.elf.ElfFile.open(Files.write(directory.resolve("debug"), output))) {
            applyEdit(original -> new ElfEditor(original).remove(name -> !name.isEmpty()));
            input = output;
            ElfFile file = applyEdit(original -> SplitDebug.joinDebugFile(original, debug));
            assertBytes(file.firstSectionByName(".debug_info").getData(), "'info'");
            assertThat(file.getSection(file.getSymbolTableSection().header.sh_link)
                            .header
                            .getName())
                    .isEqualTo(".strtab");
            assertBytes(file.getSection(file.getELFSymbol("main").st_shndx).getData(), MinimalExecutable.TEXT);
        }
    }

    @Test
    void methodSymbolFollowsExistingSymbols() throws IOException {
        ElfFile file = addMethodSymbol(MinimalExecutable.TEXT_ADDRESS + 8);
        assertBytes(file.getSymbolTableSection().getData(), """
                00*24
                01000000 12 00 0200 4001400000000000 0300000000000000
                06000000 12 00 0200 4801400000000000 0300000000000000  # global function in section 2
                """);
        assertBytes(file.firstSectionByName(".strtab").getData(), "00 'main' 00 'A_run' 00");
    }

    @Test
    void methodThatHasSymbolGetsNoSecond() throws IOException {
        assertBytes(
                addMethodSymbol(MinimalExecutable.TEXT_ADDRESS)
                        .firstSectionByName(".strtab")
                        .getData(),
                "00 'main' 00");
    }

    @Test
    void methodSymbolCreatesMissingTable() throws IOException {
        ElfFile file = addMethodSymbol(MinimalExecutable.TEXT_ADDRESS, ".symtab", ".strtab");
        ElfSection table = file.getSymbolTableSection();
        assertBytes(table.getData(), "00*24 01000000 12 00 0200 4001400000000000 0300000000000000");
        assertThat(table.header.sh_info).as("index of the first global symbol").isOne();
        assertBytes(file.getSection(table.header.sh_link).getData(), "00 'A_run' 00");
    }

    @Test
    void unwindTablesGetReadOnlySegmentOnNextPage() throws IOException {
        ElfFile file = addUnwindTables(true, "aa*20");
        ElfSegment load = file.segmentsOfType(PT_LOAD).get(1);
        assertThat(load.p_flags).as("PF_R").isEqualTo(4);
        assertThat(load.p_vaddr).isEqualTo(0x401000);
        assertThat(load.p_offset % load.p_align).isEqualTo(load.p_vaddr % load.p_align);
        assertBytes(load.getData(), "aa*20 00*4 bb*12");
        assertThat(file.firstSegmentByType(PT_GNU_EH_FRAME).p_vaddr).isEqualTo(0x401018);
        assertBytes(file.firstSegmentByType(PT_GNU_EH_FRAME).getData(), "bb*12");
        assertBytes(file.firstSectionByName(".eh_frame").getData(), "aa*20");
        assertBytes(file.firstSectionByName(".text").getData(), MinimalExecutable.TEXT);
        assertBytes(file.firstSectionByName(".note.gnu.build-id").getData(), MinimalExecutable.BUILD_ID_NOTE);
    }

    @Test
    void newBuildIdKeepsItsSizeAndDependsOnUnwindTables() throws IOException {
        byte[] first = addUnwindTables(false, "aa*20")
                .firstSectionByName(".note.gnu.build-id")
                .getData();
        byte[] second = addUnwindTables(false, "cc*20")
                .firstSectionByName(".note.gnu.build-id")
                .getData();
        assertBytes(first, "04000000 08000000 03000000 'GNU' 00 ..*8");
        assertThat(first).isNotEqualTo(second).isNotEqualTo(HexListing.parse(MinimalExecutable.BUILD_ID_NOTE));
    }
}
