package org.dvalin.writer.codeview.coff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.dvalin.model.X64Register.R12;
import static org.dvalin.model.X64Register.RBP;
import static org.dvalin.model.X64Register.RBX;
import static org.dvalin.model.X64Register.RSI;
import static org.dvalin.model.X64Register.XMM15;
import static org.dvalin.model.X64Register.XMM6;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.util.List;
import java.util.function.Consumer;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.FrameBuilder;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * UNWIND_INFO (Microsoft's "x64 exception handling"). Its header is version and flags, prologue size, slot count, and
 * frame register and offset. A code is its prologue offset, then the operation in the low nibble and its info in the high one.
 */
class UnwindInfoEncodingTest {
    private static List<UnwindFragment> splitFunction(int size, Consumer<FrameBuilder> frame) {
        ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64);
        Method method = program.defineMethod(program.defineClass("A", type -> {}), "run", m -> {});
        program.code(method, Address.symbol("run"), size, code -> frame.accept(code.frame()));
        return UnwindFragment.of(program.build().code().get(0));
    }

    private static byte[] encode(UnwindFragment fragment, boolean chained) {
        ByteSink out = new ByteSink();
        fragment.prologue().writeTo(out, chained);
        return out.toArray();
    }

    /** Asserts that one UNWIND_INFO describes a function of 64 bytes. */
    private static void assertUnwindInfo(Consumer<FrameBuilder> frame, String expected) {
        List<UnwindFragment> fragments = splitFunction(64, frame);
        assertThat(fragments).hasSize(1);
        assertBytes(encode(fragments.get(0), false), expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # UWOP_ALLOC_SMALL: info is size / 8 - 1. An odd slot count is padded.
            8       | 01 07 01 00  07 02 0000
            128     | 01 07 01 00  07 f2 0000
            # UWOP_ALLOC_LARGE with info 0: size / 8 in one slot.
            136     | 01 07 02 00  07 01 1100
            0x7fff8 | 01 07 02 00  07 01 ffff
            # With info 1: the size in two slots.
            0x80000 | 01 07 03 00  07 11 00000800 0000
            """)
    void encodesAllocation(int size, String expected) {
        assertUnwindInfo(frame -> frame.allocate(7, size), expected);
    }

    @Test
    void codesAreInReverseOrder() {
        assertUnwindInfo(frame -> frame.push(1, RBX).push(3, R12).allocate(7, 32), """
                01 07 03 00
                07 32       # UWOP_ALLOC_SMALL 32
                03 c0       # UWOP_PUSH_NONVOL r12
                01 30 0000  # UWOP_PUSH_NONVOL rbx
                """);
    }

    @Test
    void framePointerIsInHeader() {
        assertUnwindInfo(frame -> frame.push(1, RBP).setFramePointer(4, RBP), """
                01 04 02 05  # rbp, which is 5 here and 6 in DWARF
                04 03 01 50  # UWOP_SET_FPREG, UWOP_PUSH_NONVOL
                """);
    }

    @Test
    void frameOffsetIsScaledBy16() {
        assertUnwindInfo(frame -> frame.push(1, RBP).allocate(5, 64).setFramePointer(10, RBP, 32), """
                01 0a 03 25  # rbp = rsp + 2 * 16
                0a 03 05 72 01 50 0000
                """);
    }

    @Test
    void generalRegisterSlotIsScaledBy8() {
        assertUnwindInfo(
                frame -> frame.allocate(4, 40).save(9, RSI, 16),
                "01 09 03 00  09 64 0200  04 42 0000  # UWOP_SAVE_NONVOL");
    }

    @Test
    void vectorRegisterSlotIsScaledBy16() {
        assertUnwindInfo(
                frame -> frame.allocate(4, 56).save(9, XMM6, 32),
                "01 09 03 00  09 68 0200  04 62 0000  # UWOP_SAVE_XMM128");
    }

    @Test
    void farSlotsAreNotScaled() {
        assertUnwindInfo(
                frame -> frame.allocate(7, 0x200008).save(15, RBX, 0x80000).save(24, XMM15, 0x100000), """
                01 18 09 00
                18 f9 00001000  # UWOP_SAVE_XMM128_FAR
                0f 35 00000800  # UWOP_SAVE_NONVOL_FAR
                07 11 08002000 0000
                """);
    }

    @Test
    void standardEpilogueNeedsNoCodes() {
        assertUnwindInfo(
                frame -> frame.push(2, R12).allocate(6, 32).release(61, 32).pop(63, R12), "01 06 02 00 06 32 02 c0");
    }

    @Test
    void leafNeedsNoEntry() {
        assertThat(splitFunction(64, frame -> {})).isEmpty();
    }

    @Test
    void changeBeyond255BytesStartsChainedEntryWithWholeFrame() {
        List<UnwindFragment> fragments =
                splitFunction(512, frame -> frame.allocate(4, 8).push(256, RBX));
        assertThat(fragments)
                .extracting(UnwindFragment::start, UnwindFragment::end)
                .containsExactly(tuple(0, 256), tuple(256, 512));
        assertBytes(encode(fragments.get(1), true), """
                21 00 03 00  # UNW_FLAG_CHAININFO; an empty prologue
                00 34 0000   # rbx at rsp + 0
                00 12 0000   # 16 bytes
                """);
    }
}
