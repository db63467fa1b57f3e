package org.dvalin.formats.object;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.formats.elf.Elf.ELFCLASS64;
import static org.dvalin.formats.elf.Elf.ELFDATA2LSB;
import static org.dvalin.formats.elf.Elf.ELFMAG;
import static org.dvalin.formats.elf.Elf.EM_AARCH64;
import static org.dvalin.formats.elf.Elf.ET_EXEC;
import static org.dvalin.formats.elf.Elf.EV_CURRENT;
import static org.dvalin.formats.elf.Elf.PF_R;
import static org.dvalin.formats.elf.Elf.PF_X;
import static org.dvalin.formats.elf.Elf.PT_LOAD;
import static org.dvalin.formats.pe.Pe.IMAGE_DOS_SIGNATURE;
import static org.dvalin.formats.pe.Pe.IMAGE_FILE_MACHINE_AMD64;
import static org.dvalin.formats.pe.Pe.IMAGE_NT_OPTIONAL_HDR64_MAGIC;
import static org.dvalin.formats.pe.Pe.IMAGE_NT_SIGNATURE;
import static org.dvalin.formats.pe.Pe.IMAGE_SCN_MEM_EXECUTE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.pe.PeFile;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.model.Architecture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObjectFileTest {
    private static final long IMAGE_BASE = 0x140000000L;

    @TempDir
    Path directory;

    /** An ELF header, one executable segment at 0x1000, and its four bytes. */
    private static ByteSink createElf(int machine) {
        ByteSink out = new ByteSink().u32(ELFMAG).u8(ELFCLASS64).u8(ELFDATA2LSB).zeros(10);
        out.u16(ET_EXEC)
                .u16(machine)
                .u32(EV_CURRENT)
                .u64(0x1000)
                .u64(ElfFile.HEADER_SIZE)
                .u64(0);
        out.u32(0).u16(ElfFile.HEADER_SIZE).u16(ProgramHeader.SIZE).u16(1).zeros(6);
        new ProgramHeader(PT_LOAD, PF_R | PF_X, out.size() + ProgramHeader.SIZE, 0x1000, 0x1000, 4, 16, 1).write(out);
        return out.u32(0x04030201);
    }

    /** PE headers, and four bytes of {@code .text} at RVA 0x1000. */
    private static ByteSink createPe() {
        ByteSink header = new ByteSink()
                .u32(IMAGE_NT_SIGNATURE)
                .u16(IMAGE_FILE_MACHINE_AMD64)
                .u16(1);
        header.zeros(PeFile.DATA_DIRECTORIES - header.size());
        header.setU16(PeFile.SIZE_OF_OPTIONAL_HEADER, PeFile.DATA_DIRECTORIES - PeFile.OPTIONAL_HEADER);
        header.setU16(PeFile.OPTIONAL_HEADER, IMAGE_NT_OPTIONAL_HDR64_MAGIC);
        header.setU64(PeFile.IMAGE_BASE, IMAGE_BASE);
        ByteSink out = new ByteSink().u16(IMAGE_DOS_SIGNATURE).zeros(58).u32(64).bytes(header);
        new PeSection(1, ".text", 4, 0x1000, 4, 512, IMAGE_SCN_MEM_EXECUTE).write(out, ".text".getBytes(US_ASCII));
        return out.align(512).u32(0x04030201);
    }

    private ObjectFile open(ByteSink content) throws IOException {
        return ObjectFile.open(Files.write(directory.resolve("app"), content.toArray()));
    }

    @Test
    void elfBytesAreAddressedThroughSegments() throws IOException {
        try (ObjectFile file = open(createElf(EM_AARCH64))) {
            assertThat(file.format()).isEqualTo(ObjectFile.Format.ELF);
            assertThat(file.architecture()).isEqualTo(Architecture.AARCH64);
            assertThat(file.getBytesAt(0x1001, 3).toArray()).containsExactly(2, 3, 4);
            assertThat(file.getBytesAt(0x1001, 4)).isNull();
            assertThat(file.getBytesAt(0xfff, 1)).isNull();
        }
    }

    @Test
    void peAddressesIncludeImageBase() throws IOException {
        try (ObjectFile file = open(createPe())) {
            assertThat(file.format()).isEqualTo(ObjectFile.Format.PE);
            assertThat(file.sections())
                    .containsExactly(new ObjectFile.Section(".text", IMAGE_BASE + 0x1000, 4, 512, 4, true));
            assertThat(file.getBytesAt(IMAGE_BASE + 0x1002, 2).toArray()).containsExactly(3, 4);
            assertThat(file.getBytesAt(0x1002, 2)).isNull();
        }
    }

    @Test
    void unsupportedMachineIsRejected() throws IOException {
        try (ObjectFile file = open(createElf(0xf3))) {
            assertThatThrownBy(file::architecture).hasMessageEndingWith("app: only x86-64 and AArch64 are supported");
        }
    }

    @Test
    void unknownFormatIsRejected() {
        assertThatThrownBy(() -> open(new ByteSink().string("#!/bin/sh")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("app: not an ELF");
    }
}
