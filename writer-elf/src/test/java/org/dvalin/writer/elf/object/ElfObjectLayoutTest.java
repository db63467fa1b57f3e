package org.dvalin.writer.elf.object;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSection;
import net.fornwall.jelf.ElfSymbol;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.model.Address;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Relocatable objects as jelf reads them (gABI chapter 4; relocation types of the x86-64 and AArch64 psABIs). */
class ElfObjectLayoutTest {
    @TempDir
    Path directory;

    /** An {@code Elf64_Rela}. A section symbol has the name of its section. */
    private record ParsedRela(long offset, int type, String symbol, long addend) {}

    private static Program createProgram(Target target, Address address, int size) {
        ProgramBuilder program = Program.builder(target);
        Method method = program.defineMethod(program.defineClass("A", type -> type.source("A.java")), "run", m -> {});
        return program.code(method, address, size, CodeBuilder::frame).build();
    }

    private ElfFile emit(Program program, UnaryOperator<ElfObject> options) throws IOException {
        Emitter.withDefaults().emit(program, options.apply(ElfObject.at(directory.resolve("out.o"))));
        return ElfFile.from(Files.readAllBytes(directory.resolve("out.o")));
    }

    private ElfFile emitWithCode(Target target, int size) throws IOException {
        MachineCode code = new MachineCode("run", HexListing.parse("90*" + size)).call(4, "callee");
        return emit(createProgram(target, code.address(), size), object -> object.withCode(List.of(code)));
    }

    private ElfFile emitWithCode() throws IOException {
        return emitWithCode(Target.LINUX_X86_64, 16);
    }

    private static List<ParsedRela> readRelocations(ElfFile file, String section) {
        ElfSection table = file.firstSectionByName(".rela" + section);
        assertThat(file.getSection(table.header.sh_info).header.getName()).isEqualTo(section);
        assertThat(file.getSection(table.header.sh_link).header.getName()).isEqualTo(".symtab");
        assertThat(table.header.sh_entsize).isEqualTo(24);
        List<ParsedRela> relocations = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(table.getData()).order(ByteOrder.LITTLE_ENDIAN); in.hasRemaining(); ) {
            long offset = in.getLong();
            long info = in.getLong();
            ElfSymbol symbol = file.getSymbolTableSection().symbols[(int) (info >>> 32)];
            String name = symbol.getType() == ElfSymbol.STT_SECTION
                    ? file.getSection(symbol.st_shndx).header.getName()
                    : symbol.getName();
            relocations.add(new ParsedRela(offset, (int) info, name, in.getLong()));
        }
        return relocations;
    }

    @ParameterizedTest
    @CsvSource({"LINUX_X86_64, 3e00", "LINUX_AARCH64, b700"})
    void writesFileHeader(Target target, String machine) throws IOException {
        assertThat(emitWithCode(target, 16).e_shoff % 8).isZero();
        assertBytes(Arrays.copyOf(Files.readAllBytes(directory.resolve("out.o")), 60), """
                7f 'ELF' 02 01 01 03 00*8  # ELFCLASS64, ELFDATA2LSB, EV_CURRENT, ELFOSABI_GNU
                0100 %s 01000000           # ET_REL, e_machine, e_version
                00*16 ..*8 00000000        # e_entry, e_phoff, e_shoff, e_flags
                4000 0000 0000 4000        # e_ehsize, e_phentsize, e_phnum, e_shentsize
                """.formatted(machine));
    }

    @Test
    void functionHasOwnSectionAndGlobalSymbol() throws IOException {
        ElfFile file = emitWithCode();
        ElfSymbol symbol = file.getELFSymbol("run");
        assertThat(symbol.st_info).as("STB_GLOBAL, STT_FUNC").isEqualTo((short) 0x12);
        assertThat(symbol.st_size).isEqualTo(16);
        ElfSection text = file.getSection(symbol.st_shndx);
        assertThat(text.header.getName()).isEqualTo(".text.run");
        assertThat(text.header.sh_flags).as("SHF_ALLOC | SHF_EXECINSTR").isEqualTo(6);
        assertBytes(text.getData(), "90*16");
    }

    @Test
    void localSymbolsPrecedeIndexInShInfo() throws IOException {
        ElfFile file = emitWithCode();
        ElfSymbol[] symbols = file.getSymbolTableSection().symbols;
        int firstGlobal = file.getSymbolTableSection().header.sh_info;
        assertBytes(Arrays.copyOf(file.getSymbolTableSection().getData(), 24), "00*24");
        assertThat(Arrays.copyOf(symbols, firstGlobal))
                .extracting(ElfSymbol::getBinding)
                .containsOnly(0);
        assertThat(Arrays.copyOfRange(symbols, firstGlobal, symbols.length))
                .extracting(ElfSymbol::getName, ElfSymbol::getBinding)
                .containsExactly(tuple("run", 1), tuple("callee", 1));
    }

    /** R_X86_64_PLT32 is relative to the end of the field, and R_AARCH64_CALL26 to the instruction. */
    @ParameterizedTest
    @CsvSource({"LINUX_X86_64, 4, -4", "LINUX_AARCH64, 283, 0"})
    void relocatesCall(Target target, int type, int addend) throws IOException {
        assertThat(readRelocations(emitWithCode(target, 16), ".text.run"))
                .containsExactly(new ParsedRela(4, type, "callee", addend));
    }

    /** R_X86_64_PC32 or R_AARCH64_PREL32, 8 bytes into the FDE, after a CIE of 24 or 20 bytes. */
    @ParameterizedTest
    @CsvSource({"LINUX_X86_64, 2, 32", "LINUX_AARCH64, 261, 28"})
    void relocatesEhFrame(Target target, int type, int offset) throws IOException {
        assertThat(readRelocations(emitWithCode(target, 16), ".eh_frame"))
                .containsExactly(new ParsedRela(offset, type, ".text.run", 0));
    }

    /** R_X86_64_32 and R_X86_64_64, or R_AARCH64_ABS32 and R_AARCH64_ABS64, after a CIE of 24 or 16 bytes. */
    @ParameterizedTest
    @CsvSource({"LINUX_X86_64, 10, 1, 24", "LINUX_AARCH64, 258, 257, 16"})
    void relocatesDebugFrame(Target target, int offsetType, int addressType, int fde) throws IOException {
        assertThat(readRelocations(emitWithCode(target, 16), ".debug_frame"))
                .containsExactly(
                        new ParsedRela(fde + 4, offsetType, ".debug_frame", 0),
                        new ParsedRela(fde + 8, addressType, ".text.run", 0));
    }

    @Test
    void objectWithoutCodeRelocatesAgainstUndefinedSymbol() throws IOException {
        ElfFile file =
                emit(createProgram(Target.LINUX_X86_64, Address.symbol("text").plus(32), 16), object -> object);
        assertThat(readRelocations(file, ".debug_aranges"))
                .containsExactly(new ParsedRela(6, 10, ".debug_info", 0), new ParsedRela(16, 1, "text", 32));
        assertBytes(file.firstSectionByName(".debug_aranges").getData(), """
                2c000000 0200 00000000 0800 00000000
                00*8 1000000000000000 00*16  # with RELA, the field does not hold the addend
                """);
        assertThat(file.getELFSymbol("text").st_shndx).isZero();
        assertThat(file.firstSectionByName(".eh_frame")).isNull();
    }

    @ParameterizedTest
    @CsvSource({"LINUX_X86_64, 020000c0", "LINUX_AARCH64, 000000c0"})
    void objectWithoutCodeDeclaresControlFlowProtection(Target target, String property) throws IOException {
        ElfFile file = emit(createProgram(target, Address.symbol("run"), 16), object -> object);
        assertBytes(file.firstSectionByName(".note.gnu.property").getData(), """
                04000000 10000000 05000000 'GNU' 00  # NT_GNU_PROPERTY_TYPE_0
                %s 04000000 03000000 00*4            # FEATURE_1_AND: IBT and SHSTK, or BTI and PAC
                """.formatted(property));
    }

    @Test
    void stackIsNotExecutable() throws IOException {
        assertThat(emitWithCode().firstSectionByName(".note.GNU-stack").header.sh_flags)
                .isZero();
    }

    @Test
    void codeAboveDiscardableSizeIsRetained() throws IOException {
        assertThat(emitWithCode(Target.LINUX_X86_64, 256).firstSectionByName(".rodata.dvalin"))
                .isNull();
        ElfFile file = emitWithCode(Target.LINUX_X86_64, 257);
        assertThat(file.firstSectionByName(".rodata.dvalin").header.sh_flags)
                .as("SHF_GNU_RETAIN | SHF_ALLOC")
                .isEqualTo(0x200002);
        assertThat(readRelocations(file, ".rodata.dvalin")).containsExactly(new ParsedRela(0, 0, ".text.run", 0));
    }

    @Test
    void includedRelocationsFollowRenumberedSymbols() throws IOException {
        Path input = directory.resolve("code.o");
        ElfObjectBuilder code = new ElfObjectBuilder(62);
        CodeSections.add(code, List.of(new MachineCode("run", new byte[16]).call(1, "callee")));
        try (FileChannel out = FileChannel.open(input, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            code.write(out);
        }
        ElfFile file =
                emit(createProgram(Target.LINUX_X86_64, Address.symbol("run"), 16), object -> object.including(input));
        assertThat(file.getSymbolTableSection().header.sh_info)
                .as("added local symbols")
                .isGreaterThan(1);
        assertThat(readRelocations(file, ".text.run")).containsExactly(new ParsedRela(1, 4, "callee", -4));
    }
}
