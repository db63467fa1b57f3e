package org.dvalin.writer.macho.object;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.util.List;
import org.dvalin.emitter.MachineCode;
import org.dvalin.model.Architecture;
import org.dvalin.model.ModelException;
import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;

class CodeObjectEncoderTest {
    @Test
    void encodesCallOfUndefinedSymbol() {
        MachineCode function = new MachineCode("_f", HexListing.parse("05000094")).call(0, "_g");

        assertBytes(
                CodeObjectEncoder.encode(Architecture.AARCH64, List.of(function))
                        .toArray(),
                """
                cffaedfe 0c000001 00000000 01000000  # MH_MAGIC_64, arm64, all subtypes, MH_OBJECT
                04000000 18010000 00200000 00000000  # 4 commands of 280 bytes, MH_SUBSECTIONS_VIA_SYMBOLS
                19000000 98000000 00*16              # LC_SEGMENT_64 without a name
                00*8 04 00*7 3801 00*6 04 00*7       # 4 bytes at address 0 and at offset 0x138
                05000000 05000000 01000000 00000000  # r-x, 1 section
                '__text' 00*10 '__TEXT' 00*10 00*8 04 00*7
                38010000 04000000 40010000 01000000  # offset, alignment 16, 1 relocation at 0x140
                00040080 00*12                       # instructions
                32000000 18000000 01000000 00000b00 00*8               # LC_BUILD_VERSION: macOS 11
                02000000 18000000 48010000 02000000 68010000 08000000  # LC_SYMTAB
                0b000000 50000000 00*12 01000000 01000000 01000000 00*48  # LC_DYSYMTAB
                00000094 00000000                    # bl without an addend, padding
                00000000 0100002d                    # ARM64_RELOC_BRANCH26 of symbol 1
                01000000 0f 01 0000 00*8             # _f: N_SECT | N_EXT
                04000000 01 00 0000 00*8             # _g: undefined
                00 '_f' 00 '_g' 00 00
                """);
    }

    @Test
    void rejectsDuplicateSymbol() {
        MachineCode function = new MachineCode("_f", new byte[4]);

        assertThatThrownBy(() -> CodeObjectEncoder.encode(Architecture.X86_64, List.of(function, function)))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining("twice");
    }
}
