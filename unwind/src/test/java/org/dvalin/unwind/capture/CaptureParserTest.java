package org.dvalin.unwind.capture;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.model.X64Register.RBP;
import static org.dvalin.model.X64Register.RBX;
import static org.dvalin.model.X64Register.RSP;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.unwind.CodeModule;
import org.dvalin.unwind.Registers;
import org.junit.jupiter.api.Test;

/** Parses the smallest file of each kind. The layouts are those of elf.h, minidumpapiset.h and perf_event.h. */
class CaptureParserTest {
    private static final long STACK = 0x7000;

    private final List<String> warnings = new ArrayList<>();
    private final List<Mapping> mappings = new ArrayList<>();

    private Capture parse(ByteSink file) throws IOException {
        Capture.ReaderContext host = new Capture.ReaderContext(
                mapping -> {
                    mappings.add(mapping);
                    return CodeModule.of(0, null);
                },
                warnings::add);
        return Capture.read(Path.of("capture"), file.asSource("capture"), host);
    }

    /** A core with one thread, whose register in slot i of pr_reg holds 0x100 + i, and two words of stack. */
    private static ByteSink createCore(int machine) {
        ByteSink status = new ByteSink().zeros(12).u16(11).zeros(18).u32(4711).zeros(76);
        for (int slot = 0; slot < 34; slot++) {
            status.u64(0x100 + slot);
        }
        ByteSink note = new ByteSink()
                .u32(5)
                .u32(status.size())
                .u32(1)
                .string("CORE")
                .align(4)
                .bytes(status);
        int noteOffset = 64 + 2 * 56;
        ByteSink core = new ByteSink().u32(0x464c457f).u8(2).u8(1).u8(1).zeros(9);
        core.u16(4)
                .u16(machine)
                .u32(1)
                .u64(0)
                .u64(64)
                .u64(0)
                .u32(0)
                .u16(64)
                .u16(56)
                .u16(2)
                .u16(64)
                .u32(0);
        core.u32(4).u32(0).u64(noteOffset).zeros(16).u64(note.size()).u64(0).u64(4);
        core.u32(1)
                .u32(6)
                .u64(noteOffset + note.size())
                .u64(STACK)
                .u64(0)
                .u64(16)
                .u64(16)
                .u64(1);
        return core.bytes(note).u64(0xaa).u64(0xbb);
    }

    @Test
    void coreHasX86RegistersInKernelOrder() throws IOException {
        ProcessDump dump = (ProcessDump) parse(createCore(62));
        Registers registers = dump.threads().get(0).registers();

        assertThat(dump.threads().get(0).id()).isEqualTo(4711);
        assertThat(dump.threads().get(0).event()).isEqualTo("SIGSEGV");
        assertThat(registers.get(RBP.number())).isEqualTo(0x104);
        assertThat(registers.get(RBX.number())).isEqualTo(0x105);
        assertThat(registers.pc()).isEqualTo(0x110);
        assertThat(registers.get(RSP.number())).isEqualTo(0x113);
        assertThat(dump.memory().word(STACK + 8)).isEqualTo(0xbb);
    }

    @Test
    void coreHasAArch64ProgramCounterAfterStackPointer() throws IOException {
        Registers registers =
                ((ProcessDump) parse(createCore(183))).threads().get(0).registers();

        assertThat(registers.get(31)).isEqualTo(0x11f);
        assertThat(registers.pc()).isEqualTo(0x120);
    }

    @Test
    void truncatedCoreKeepsTheMemoryBeforeTheCut() throws IOException {
        ByteSink core = createCore(62);
        core.truncate(core.size() - 8);

        ProcessDump dump = (ProcessDump) parse(core);

        assertThat(dump.memory().word(STACK)).isEqualTo(0xaa);
        assertThat(dump.memory().hasWord(STACK + 8)).isFalse();
        assertThat(warnings).anyMatch(warning -> warning.contains("truncated at " + core.size()));
    }

    /** A minidump with a module list at 0x40, a thread list at 0xc0, a name, a stack and a CONTEXT. */
    private static ByteSink createMinidump(int contextFlags) {
        ByteSink dump = new ByteSink()
                .bytes("MDMP".getBytes(US_ASCII))
                .u32(0xa793)
                .u32(2)
                .u32(32)
                .align(32);
        dump.u32(4).u32(112).u32(0x40).u32(3).u32(52).u32(0xc0).align(0x40);
        dump.u32(1)
                .u64(0x140000000L)
                .u32(0x3000)
                .u32(0)
                .u32(0x5f000000)
                .u32(0x100)
                .zeros(84)
                .align(0x40);
        dump.u32(1)
                .u32(77)
                .zeros(20)
                .u64(STACK)
                .u32(8)
                .u32(0x140)
                .u32(0x100)
                .u32(0x180)
                .align(0x40);
        byte[] name = "C:\\店\\app.exe".getBytes(UTF_16LE);
        dump.u32(name.length).bytes(name).align(0x40).u64(0xcc).align(0x40);
        dump.zeros(0x30).u32(contextFlags).zeros(0x44);
        for (int register = 0; register <= 16; register++) {
            dump.u64(0x200 + register);
        }
        return dump;
    }

    @Test
    void minidumpHasThreadModuleAndStack() throws IOException {
        ProcessDump dump = (ProcessDump) parse(createMinidump(0x100003));
        Registers registers = dump.threads().get(0).registers();

        assertThat(dump.threads().get(0).id()).isEqualTo(77);
        assertThat(registers.get(RBX.number())).isEqualTo(0x203);
        assertThat(registers.pc()).isEqualTo(0x210);
        assertThat(dump.memory().word(STACK)).isEqualTo(0xcc);
        assertThat(mappings.get(0).getFileName()).isEqualTo("app.exe");
        assertThat(mappings.get(0).identity()).isEqualTo("5F0000003000");
        assertThat(warnings).isEmpty();
    }

    @Test
    void minidumpWithoutContextIntegerHasOnlyTheStackPointer() throws IOException {
        Registers registers =
                ((ProcessDump) parse(createMinidump(0x100001))).threads().get(0).registers();

        assertThat(registers.get(RSP.number())).isEqualTo(0x204);
        assertThat(registers.has(RBX.number())).isFalse();
    }

    private static void addRecord(ByteSink recording, int type, ByteSink body) {
        int userMode = 2;
        recording.u32(type).u16(userMode).u16(8 + body.align(8).size()).bytes(body);
    }

    /** A piped recording whose samples have an address, a thread and a time, and are not in time order. */
    private static ByteSink createRecording() {
        ByteSink recording = new ByteSink().bytes("PERFILE2".getBytes(US_ASCII)).u64(16);
        addRecord(recording, 64, new ByteSink().u32(1).u32(128).zeros(16).u64(7).zeros(96));
        addRecord(recording, 3, new ByteSink().u32(9).u32(9).string("app"));
        addRecord(
                recording,
                1,
                new ByteSink().u32(9).u32(9).u64(0x1000).u64(0x2000).u64(0x400).string("/bin/app"));
        addRecord(recording, 9, new ByteSink().u64(0x1020).u32(9).u32(9).u64(200));
        addRecord(recording, 9, new ByteSink().u64(0x1010).u32(9).u32(9).u64(100));
        return recording;
    }

    @Test
    void recordingSortsSamplesByTime() throws IOException {
        try (Capture recording = parse(createRecording())) {
            Capture.WalkResult first = recording.newWalker().apply(0);

            assertThat(recording.getStackCount()).isEqualTo(2);
            assertThat(first.time()).isEqualTo(100);
            assertThat(first.threadName()).isEqualTo("app");
            assertThat(first.trace().address(0)).isEqualTo(0x1010);
            assertThat(mappings)
                    .containsExactly(new Mapping(Mapping.Kind.ELF, 0x1000, 0x3000, 0x400, "/bin/app", null, null));
        }
    }

    @Test
    void truncatedRecordingKeepsEarlierSamples() throws IOException {
        ByteSink file = createRecording();
        file.truncate(file.size() - 4);

        try (Capture recording = parse(file)) {
            assertThat(recording.getStackCount()).isEqualTo(1);
            assertThat(warnings).hasSize(1);
        }
    }

    @Test
    void rejectsUnknownMagic() {
        assertThatThrownBy(() -> parse(new ByteSink().zeros(64))).hasMessageContaining("not an ELF core file");
    }
}
