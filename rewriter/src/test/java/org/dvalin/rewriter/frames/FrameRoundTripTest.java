package org.dvalin.rewriter.frames;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.dvalin.reader.frame.CfiInterpreter;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FrameConverter;
import org.dvalin.reader.frame.FrameSection;
import org.dvalin.reader.frame.RuleKind;
import org.dvalin.writer.elf.frame.FrameTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FrameRoundTripTest {
    private static final int SIZE = 1 << 20;

    private final Random random = new Random(7);

    @ParameterizedTest
    @EnumSource
    void decodedFramesEqualEncodedFrames(Architecture architecture) {
        List<FrameDescription> frames = new ArrayList<>();
        FrameTable table = FrameTable.debugFrame();
        for (int i = 1; i <= 300; i++) {
            frames.add(createRandomFrame(architecture));
            table.add(Address.of((long) i * SIZE), SIZE, frames.get(i - 1));
        }
        FrameSection section =
                FrameSection.ofDebugFrame(table.resolveAddresses(0).bytes().asSource("frames"));
        FrameConverter converter = new FrameConverter(section, architecture);
        assertThat(section.readFdes().stream().map(fde -> converter.convert(fde, fde.address(), SIZE)))
                .containsExactlyElementsOf(frames);
    }

    @Test
    void decodesAArch64RememberStateAndReturnAddressSigning() {
        String cie = "10000000" + "00000000" + "017a5200" + "04781e011b" + "0c1f00";
        // paciasp; stp x29, x30, [sp, -16]!; an epilogue in the middle; more of the body
        String program = "412d" + "410e109d029e01" + "420adedd0e00" + "412d" + "410b";
        String fde = "20000000" + "18000000" + "e40f0000" + "20000000" + "00" + program;
        FrameSection section =
                FrameSection.ofEhFrame(ByteSource.of("frames", HexFormat.of().parseHex(cie + fde)), 0);
        CfiInterpreter rows =
                section.createInterpreter().start(section.readFdes().get(0));
        List<String> actual = new ArrayList<>();
        while (rows.next()) {
            boolean saved = rows.rule(AArch64Register.X30.number()) == RuleKind.OFFSET;
            actual.add("%x %d%s%s"
                    .formatted(
                            rows.address(),
                            rows.cfaOffset(),
                            saved ? " saved" : "",
                            rows.returnAddressSigned() ? " signed" : ""));
        }
        assertThat(actual)
                .containsExactly(
                        "1000 0",
                        "1004 0 signed",
                        "1008 16 saved signed",
                        "1010 0 signed",
                        "1014 0",
                        "1018 16 saved signed");
    }

    @Test
    void corruptSectionIsDecodedOrRejectedWithSectionName() {
        FrameTable table = FrameTable.ehFrame();
        for (int i = 1; i <= 4; i++) {
            table.add(Address.of((long) i * SIZE), SIZE, createRandomFrame(Architecture.X86_64));
        }
        byte[] valid = table.resolveAddresses(0).bytes().toArray();
        int rejectedCount = 0;
        for (int iteration = 0; iteration < 10_000; iteration++) {
            byte[] bytes = valid.clone();
            for (int i = 0; i < 3; i++) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }
            Throwable error = catchThrowable(() -> {
                FrameSection section = FrameSection.ofEhFrame(ByteSource.of("frames", bytes), 0);
                for (Fde fde : section.readFdes()) {
                    new FrameConverter(section, Architecture.X86_64).convert(fde, fde.address(), SIZE);
                }
            });
            if (error != null) {
                assertThat(error).isInstanceOf(BadInputException.class).hasMessageStartingWith("frames");
                rejectedCount++;
            }
        }
        assertThat(rejectedCount).isPositive();
    }

    private FrameDescription createRandomFrame(Architecture architecture) {
        FrameDescription.Collector frame = new FrameDescription.Collector();
        FrameState state = FrameState.atEntry(architecture);
        frame.add(0, state);
        for (int offset = 1; offset < SIZE && random.nextInt(12) != 0; offset += 1 << random.nextInt(18)) {
            Register register = architecture.findRegister(random.nextInt(6));
            int displacement = random.nextInt(4096) * (random.nextInt(20) == 0 ? 1 : 8);
            state = switch (random.nextInt(7)) {
                case 0 -> state.withBase(architecture.stackPointer(), displacement);
                case 1 -> new FrameState(register, displacement - 64, FrameState.UNKNOWN_HEIGHT, state.registers());
                case 2 -> state.withIndirectCfa(register, random.nextInt(512), displacement);
                case 3 -> state.with(register, new RegisterRule.Saved(64 - displacement));
                case 4 -> state.with(register, new RegisterRule.Moved(architecture.framePointer()));
                case 5 -> state.with(register, RegisterRule.Simple.values()[random.nextInt(2)]);
                default -> state.with(register, null);
            };
            frame.add(offset, state);
        }
        return frame.build(SIZE);
    }
}
