package org.dvalin.writer.codeview;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.X64Register.RCX;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** COFF objects (PE/COFF, "Section Table" and "COFF Relocations") and their symbol records (cvinfo.h). */
class CoffObjectLayoutTest {
    private static final int S_CONSTANT = 0x1107;
    private static final int S_GDATA32 = 0x110d;
    private static final int S_GPROC32 = 0x1110;
    private static final int S_LOCAL = 0x113e;
    private static final int S_DEFRANGE_REGISTER = 0x1141;
    private static final int S_DEFRANGE_REGISTER_REL = 0x1145;

    private final ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64);

    @TempDir
    Path directory;

    private ByteBuffer file;

    /** Emits the function {@code run} with the parameter {@code int x}. */
    private void emit(int size, Consumer<CodeBuilder> body) throws IOException {
        Method method =
                program.defineMethod(program.defineClass("A", type -> {}), "run", m -> m.parameter("x", Primitive.INT));
        MachineCode code = new MachineCode("run", HexListing.parse("90*" + size)).call(4, "callee");
        program.code(method, code.address(), size, body);
        Path path = directory.resolve("out.obj");
        Emitter.withDefaults().emit(program.build(), CoffObject.at(path).withCode(List.of(code)));
        file = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private byte[] readBytes(int offset, int length) {
        return Arrays.copyOfRange(file.array(), offset, offset + length);
    }

    private String readShortName(int offset) {
        return new String(readBytes(offset, 8), UTF_8).replace("\0", "");
    }

    private int findSectionHeader(String name) {
        for (int index = 0; index < file.getShort(2); index++) {
            if (readShortName(20 + 40 * index).equals(name)) {
                return 20 + 40 * index;
            }
        }
        throw new AssertionError("no section " + name);
    }

    private byte[] readSection(String name) {
        int header = findSectionHeader(name);
        return readBytes(file.getInt(header + 20), file.getInt(header + 16));
    }

    /** Returns each relocation as "offset type symbol". */
    private List<String> readRelocations(String section) {
        int header = findSectionHeader(section);
        List<String> relocations = new ArrayList<>();
        for (int index = 0; index < file.getShort(header + 32); index++) {
            int offset = file.getInt(header + 24) + 10 * index;
            relocations.add(file.getInt(offset) + " " + file.getShort(offset + 8) + " "
                    + readShortName(file.getInt(8) + 18 * file.getInt(offset + 4)));
        }
        return relocations;
    }

    /** Concatenates the records of {@code kind} in all DEBUG_S_SYMBOLS subsections. */
    private byte[] readRecords(int kind) {
        ByteBuffer in = ByteBuffer.wrap(readSection(".debug$S")).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(in.getInt()).as("CV_SIGNATURE_C13").isEqualTo(4);
        ByteSink records = new ByteSink();
        while (in.hasRemaining()) {
            boolean isSymbols = in.getInt() == 0xf1;
            int end = in.getInt() + in.position();
            for (int offset = in.position(); isSymbols && offset < end; offset += 2 + in.getChar(offset)) {
                if (in.getChar(offset + 2) == kind) {
                    records.bytes(in.array(), offset, 2 + in.getChar(offset));
                }
            }
            in.position((end + 3) & -4);
        }
        return records.toArray();
    }

    @Test
    void writesFileHeaderAndText() throws IOException {
        emit(16, code -> {});
        assertBytes(readBytes(0, 60), """
                6486 0300 00000000 ..*8 0000 0000  # AMD64, 3 sections, no time stamp, no optional header
                '.text' 00*3 00*8 20000000 ..*8    # name, no virtual size or address, raw size, pointers
                00000000 0100 0000                 # 1 relocation, no line numbers
                20005060                           # CNT_CODE, ALIGN_16BYTES, MEM_EXECUTE, MEM_READ
                """);
    }

    @Test
    void callHasZeroAddendAndRel32Relocation() throws IOException {
        emit(12, code -> {});
        assertBytes(readSection(".text"), "90*4 00000000 90*4 cc*4");
        assertThat(readRelocations(".text")).containsExactly("4 4 callee");
    }

    @Test
    void runtimeFunctionHasThreeAddr32nbRelocations() throws IOException {
        emit(16, code -> code.frame().allocate(4, 40));
        assertBytes(readSection(".pdata"), "00000000 10000000 00000000  # begin, end, UNWIND_INFO");
        assertBytes(readSection(".xdata"), "01 04 01 00 04 42 0000");
        assertThat(readRelocations(".pdata")).containsExactly("0 3 run", "4 3 run", "8 3 .xdata");
    }

    @Test
    void writesProcedure() throws IOException {
        emit(16, code -> code.prologueEnd(4));
        assertBytes(readRecords(S_GPROC32), """
                2e00 1011 00*12             # the linker sets pParent, pEnd and pNext
                10000000 04000000 10000000  # len, DbgStart, DbgEnd
                ........ 00000000 0000      # type, offset, section
                80 'A::run' 00 0000         # CV_PFLAG_OPTDBGINFO
                """);
    }

    @Test
    void parameterInRegisterUsesRegisterOfItsSize() throws IOException {
        emit(16, code -> code.variable(code.root(), "x", 2, 9, Location.register(RCX)));
        assertBytes(readRecords(S_LOCAL), "0a00 3e11 74000000 0100 'x' 00  # T_INT4, fIsParam");
        assertBytes(readRecords(S_DEFRANGE_REGISTER), "0e00 4111 1200 0000 02000000 0000 0700  # ecx; 7 bytes from 2");
    }

    @Test
    void parameterWithoutLocationIsOptimizedOut() throws IOException {
        emit(16, code -> {});
        assertBytes(readRecords(S_LOCAL), "0a00 3e11 74000000 0101 'x' 00  # fIsOptimizedOut is bit 8");
    }

    @Test
    void rangeIsSplitToFit16Bits() throws IOException {
        emit(0x10010, code -> code.variable(code.root(), "x", 0, 0x10010, Location.register(RCX)));
        assertBytes(readRecords(S_DEFRANGE_REGISTER), """
                0e00 4111 1200 0000 00000000 0000 00f0
                0e00 4111 1200 0000 00f00000 0000 1010
                """);
    }

    @Test
    void frameSlotFollowsStackPointer() throws IOException {
        emit(
                16,
                code -> code.variable(code.root(), "x", 0, 16, Location.frame(0))
                        .frame()
                        .allocate(4, 40));
        assertBytes(readRecords(S_DEFRANGE_REGISTER_REL), """
                1200 4511 4f01 0000 08000000 00000000 0000 0400  # rsp + 8 up to the allocation
                1200 4511 4f01 0000 30000000 04000000 0000 0c00  # rsp + 48 after it
                """);
    }

    @Test
    void signedConstantIsSignExtended() throws IOException {
        program.global("k", Primitive.BYTE, Location.constant(0xfe, 1));
        emit(16, code -> {});
        assertBytes(readRecords(S_CONSTANT), "0e00 0711 70000000 0380 feffffff 'k' 00  # T_RCHAR, LF_LONG -2");
    }

    @Test
    void globalHasSecrelAndSectionRelocations() throws IOException {
        program.global("g", Primitive.INT, Location.at(Address.symbol("data").plus(24)));
        emit(16, code -> {});
        assertBytes(readRecords(S_GDATA32), "0e00 0d11 74000000 18000000 0000 'g' 00");
        String section = HexFormat.of().formatHex(readSection(".debug$S"));
        int record = section.indexOf(HexFormat.of().formatHex(readRecords(S_GDATA32))) / 2;
        assertThat(readRelocations(".debug$S")).contains((record + 8) + " 11 data", (record + 12) + " 10 data");
    }
}
