package org.dvalin.writer.codeview.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.model.Type;
import org.dvalin.model.X64Register;
import org.dvalin.testing.hex.HexListing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Type records and numeric leaves (cvinfo.h). A record is its length, its leaf, its fields and LF_PAD bytes. */
class TypeRecordEncodingTest {
    private final ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64);
    private final TypeRecords records = new TypeRecords();

    private int addType(Type type) {
        return new TypeTable(program.build(), records, new RecordNameEncoder()).indexOf(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # Below LF_NUMERIC, the value is the leaf.
            0x7fff      | true  | ff7f
            # LF_LONG, LF_ULONG
            -1          | true  | 0380 ffffffff
            0x8000      | false | 0480 00800000
            0xffffffff  | false | 0480 ffffffff
            # LF_QUADWORD, LF_UQUADWORD
            0x80000000  | true  | 0980 0000008000000000
            -1          | false | 0a80 ffffffffffffffff
            """)
    void encodesNumericLeaf(long value, boolean signed, String expected) {
        assertBytes(RecordSink.writeNumericLeaf(new ByteSink(), value, signed).toArray(), expected);
    }

    @Test
    void primitivesAndTheirPointersNeedNoRecord() {
        // T_VOID, T_BOOL08, T_RCHAR, T_WCHAR, T_SHORT, T_INT4, T_QUAD, T_REAL32, T_REAL64, T_64PINT4
        assertThat(List.of(
                        Primitive.VOID,
                        Primitive.BOOLEAN,
                        Primitive.BYTE,
                        Primitive.CHAR,
                        Primitive.SHORT,
                        Primitive.INT,
                        Primitive.LONG,
                        Primitive.FLOAT,
                        Primitive.DOUBLE,
                        Primitive.INT.pointer()))
                .map(this::addType)
                .containsExactly(0x03, 0x30, 0x70, 0x71, 0x11, 0x74, 0x13, 0x40, 0x41, 0x674);
        assertThat(records.count()).isZero();
    }

    @Test
    void referenceIsPointerToForwardDeclaration() {
        assertThat(addType(ClassRef.of("Ab"))).isEqualTo(0x1001);
        assertBytes(records.bytes().toArray(), """
                1a00 0415 0000 8000          # LF_CLASS, no members, fwdref
                00*12 0000 'Ab' 00 f3f2f1    # field list, derivation list, vshape; size; name
                0a00 0210 00100000 0c000100  # LF_POINTER to 0x1000: CV_PTR_64, size 8 in bits 13 to 18
                """);
    }

    @Test
    void interfaceIsUnionWithoutDerivationFields() {
        addType(program.defineClass("I", type -> type.kind(ClassDef.Kind.INTERFACE))
                .embedded());
        assertBytes(records.bytes().toArray(), "0e00 0615 0000 8000 00000000 0000 'I' 00  # LF_UNION");
    }

    @Test
    void arraySizeIsInBytes() {
        addType(new Type.Array(Primitive.INT, 3));
        assertBytes(
                records.bytes().toArray(), "0e00 0315 74000000 23000000 0c00 00 f1  # LF_ARRAY, index type T_UQUAD");
    }

    @Test
    void equalRecordsShareIndexAfterTableGrows() {
        for (int pass = 0; pass < 2; pass++) {
            for (int i = 0; i < 5000; i++) {
                records.begin(0x1001).u32(i);
                assertThat(records.end()).isEqualTo(0x1000 + i);
            }
        }
        assertThat(records.bytes().size()).isEqualTo(5000 * 8);
    }

    @Test
    void eachMemberOfFieldListIsPadded() {
        FieldList fields = new FieldList();
        fields.add(0x150d).u16(3).u32(0x74).u16(0).string("ab");
        fields.add(0x150d).u16(3).u32(0x74).u16(4).string("c");
        fields.writeTo(records);
        assertBytes(records.bytes().toArray(), """
                1e00 0312                               # LF_FIELDLIST
                0d15 0300 74000000 0000 'ab' 00 f3f2f1  # LF_MEMBER
                0d15 0300 74000000 0400 'c' 00
                """);
    }

    @Test
    void longFieldListContinuesInEarlierRecord() {
        FieldList fields = new FieldList();
        fields.add(0x150d).bytes(HexListing.parse("aa*39998"));
        fields.add(0x150d).bytes(HexListing.parse("bb*39998"));
        assertThat(fields.writeTo(records)).isEqualTo(0x1001);
        assertBytes(records.bytes().toArray(), """
                429c 0312 0d15 bb*39998  # length 40,002
                4a9c 0312 0d15 aa*39998
                0414 0000 00100000       # LF_INDEX 0x1000
                """);
    }

    /** The values of CV_HREG_e in cvconst.h. */
    @ParameterizedTest
    @CsvSource({
        "RAX, 1, 1",
        "RSI, 1, 324",
        "RBX, 2, 12",
        "RCX, 4, 18",
        "RBX, 8, 329",
        "RSP, 8, 335",
        "R8, 1, 344",
        "R9, 2, 353",
        "R15, 4, 367",
        "R14, 8, 342",
        "XMM1, 8, 155",
        "XMM8, 4, 252"
    })
    void registerNumberDependsOnValueSize(X64Register register, int size, int expected) {
        assertThat(WindowsRegisters.getCodeViewNumber(register, size)).isEqualTo(expected);
    }
}
