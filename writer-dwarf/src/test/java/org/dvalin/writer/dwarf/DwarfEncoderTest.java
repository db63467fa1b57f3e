package org.dvalin.writer.dwarf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Section headers, and the references between sections. */
class DwarfEncoderTest {
    private final Program program =
            DwarfFixtures.createProgram(Address.symbol("run").plus(32), 16, code -> {});
    private final List<String> relocations = new ArrayList<>();

    @TempDir
    Path directory;

    private byte[] encodeLinked(DebugSection section) throws IOException {
        return DwarfFixtures.encodeSection(program, DwarfFixtures.createLinkedEncoder(), section, directory);
    }

    private byte[] encodeRelocatable(DebugSection section) throws IOException {
        return DwarfFixtures.encodeSection(program, DwarfFixtures.createObjectEncoder(relocations), section, directory);
    }

    @Test
    void writesCompileUnitHeader() throws IOException {
        byte[] info = encodeLinked(DebugSection.INFO);
        assertThat(ByteBuffer.wrap(info).order(ByteOrder.LITTLE_ENDIAN).getInt())
                .isEqualTo(info.length - 4);
        assertBytes(Arrays.copyOfRange(info, 4, 13), """
                0500 01 08  # 7.5.1.1: version, DW_UT_compile, address_size
                00000000    # debug_abbrev_offset
                01          # the abbreviation code of the root DIE
                """);
    }

    @Test
    void addressRangeTuplesAreAlignedTo16Bytes() throws IOException {
        assertBytes(encodeLinked(DebugSection.ARANGES), """
                2c000000 0200 00000000 08 00  # 7.21: unit_length, version, debug_info_offset, sizes
                00000000                      # padding
                2010400000000000 1000000000000000
                00*16                         # terminator
                """);
    }

    @Test
    void lineStringsAreStoredOnce() throws IOException {
        assertBytes(encodeLinked(DebugSection.LINE_STR), "'/src' 00 'p' 00 'A.java' 00");
    }

    @Test
    void addressTableHoldsImplicitAddend() throws IOException {
        Program global = Program.builder(Target.LINUX_X86_64)
                .global(
                        "count",
                        Primitive.INT,
                        Location.at(Address.symbol("data").plus(32)))
                .build();
        DwarfEncoder encoder = DwarfFixtures.createObjectEncoder(relocations);
        assertBytes(DwarfFixtures.encodeSection(global, encoder, DebugSection.ADDR, directory), """
                0c000000 0500 08 00  # 7.27: unit_length, version, address and segment selector sizes
                2000000000000000     # the value that the RelocationSink returned
                """);
        assertThat(relocations).contains("ADDR+8 = data+32");
    }

    @Test
    void stringOffsetsPointToStrings() throws IOException {
        byte[] table = encodeRelocatable(DebugSection.STR_OFFSETS);
        String strings = new String(encodeRelocatable(DebugSection.STR), UTF_8);
        ByteBuffer in = ByteBuffer.wrap(table).order(ByteOrder.LITTLE_ENDIAN);
        // 7.26: unit_length, then version 5 and two bytes of padding.
        assertThat(in.getInt()).isEqualTo(table.length - 4);
        assertThat(in.getInt()).isEqualTo(5);
        List<String> names = new ArrayList<>();
        while (in.hasRemaining()) {
            int offset = in.getInt();
            names.add(strings.substring(offset, strings.indexOf(0, offset)));
        }
        assertThat(names).contains("A", "run").doesNotHaveDuplicates();
    }

    @Test
    void reportsRelocationOfEachHeaderField() throws IOException {
        encodeRelocatable(DebugSection.INFO);
        // The header of the line program has 63 bytes, and DW_LNE_set_address has 3 before its operand.
        assertThat(relocations)
                .contains("INFO+8 = ABBREV+0", "ARANGES+6 = INFO+0", "ARANGES+16 = run+32", "LINE+66 = run+32");
    }

    @Test
    void unitFollowsExistingContent() throws IOException {
        List<Long> unitOffsets = new ArrayList<>();
        byte[] info = Emitter.withDefaults().emit(program, emission -> {
            try (SectionBuffers sections = new SectionBuffers(directory)) {
                sections.getBuffer(DebugSection.INFO).append(new ByteSink().u16(0xbbaa));
                sections.getBuffer(DebugSection.ABBREV).append(new ByteSink().zeros(7));
                DwarfFixtures.createLinkedEncoder()
                        .encode(emission, sections, (unit, offset, size) -> unitOffsets.add(offset));
                return sections.getBuffer(DebugSection.INFO).getContents().toArray();
            }
        });
        assertBytes(Arrays.copyOf(info, 14), "aabb  ........ 0500 01 08 07000000  # debug_abbrev_offset 7");
        assertThat(unitOffsets).containsExactly(2L);
    }
}
