package org.dvalin.reader.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.ClassDef;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Location;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Target;
import org.dvalin.model.Type;
import org.dvalin.model.X64Register;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.dwarf.DwarfFile;
import org.junit.jupiter.api.Test;

class ModelReaderTest {
    /** Assembles Java units in which every DIE has its own abbreviation. */
    private static final class Assembler {
        final ByteSink info = new ByteSink();
        final ByteSink abbreviations = new ByteSink();
        int codes;

        Assembler addUnit(Consumer<Assembler> dies) {
            int length = info.beginLength();
            info.u16(5).u8(DW_UT_compile).u8(8).u32(0);
            addDie(DW_TAG_compile_unit, true, DW_AT_language, DW_LANG_Java);
            dies.accept(this);
            endChildren();
            info.endLength(length);
            return this;
        }

        /** {@code attributes} alternates attribute codes and values. Returns a reference to the DIE. */
        Reference addDie(int tag, boolean children, Object... attributes) {
            Reference reference = new Reference(info.size());
            info.uleb(++codes);
            abbreviations.uleb(codes).uleb(tag).u8(children ? 1 : 0);
            for (int i = 0; i < attributes.length; i += 2) {
                abbreviations.uleb((Integer) attributes[i]).uleb(writeValue(attributes[i + 1]));
            }
            abbreviations.u16(0);
            return reference;
        }

        private int writeValue(Object value) {
            if (value instanceof String text) {
                info.string(text);
                return DW_FORM_string;
            } else if (value instanceof Reference reference) {
                info.u32(reference.offset);
                return DW_FORM_ref_addr;
            } else if (value instanceof byte[] expression) {
                info.uleb(expression.length).bytes(expression);
                return DW_FORM_exprloc;
            } else if (value instanceof Long address) {
                info.u64(address);
                return DW_FORM_addr;
            }
            info.uleb((Integer) value);
            return DW_FORM_udata;
        }

        void endChildren() {
            info.u8(0);
        }

        /** Adds a class with one method, whose code has one variable and the DIEs that {@code extraDies} adds. */
        void addMethod(byte[] location, Consumer<Assembler> extraDies) {
            Reference type = addDie(
                    DW_TAG_base_type, false, DW_AT_name, "int", DW_AT_byte_size, 4, DW_AT_encoding, DW_ATE_signed);
            addDie(DW_TAG_class_type, true, DW_AT_name, "shop.Cart", DW_AT_byte_size, 8);
            Reference method = addDie(DW_TAG_subprogram, true, DW_AT_name, "total", DW_AT_declaration, 1);
            Reference variable = addDie(DW_TAG_variable, false, DW_AT_name, "sum", DW_AT_type, type);
            endChildren();
            endChildren();
            addDie(DW_TAG_subprogram, true, DW_AT_specification, method, DW_AT_low_pc, 0x1000L, DW_AT_high_pc, 0x10);
            addDie(DW_TAG_variable, false, DW_AT_abstract_origin, variable, DW_AT_location, location);
            extraDies.accept(this);
            endChildren();
        }

        /** A class with a field that holds an offset from r14, to which {@code untagging} is applied first. */
        void addSelfReferencingClass(String name, byte... untagging) {
            Reference declared = addDie(DW_TAG_class_type, false, DW_AT_name, name, DW_AT_declaration, 1);
            ByteSink decoding = new ByteSink();
            decoding.u8(DW_OP_push_object_address)
                    .bytes(untagging)
                    .u8(DW_OP_breg0 + 14)
                    .u8(0)
                    .u8(DW_OP_plus);
            byte[] expression = decoding.asSource("expression").toArray();
            Reference wrapper =
                    addDie(DW_TAG_class_type, true, DW_AT_name, "_z_." + name, DW_AT_data_location, expression);
            addDie(DW_TAG_inheritance, false, DW_AT_type, declared);
            endChildren();
            Reference pointer = addDie(DW_TAG_pointer_type, false, DW_AT_type, wrapper);
            addDie(DW_TAG_class_type, true, DW_AT_name, name, DW_AT_byte_size, 8);
            addDie(DW_TAG_member, false, DW_AT_name, "next", DW_AT_type, pointer, DW_AT_data_member_location, 0);
            endChildren();
        }

        Program readProgram() {
            Map<String, ByteSink> sections = Map.of(".debug_info", info, ".debug_abbrev", abbreviations);
            ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
            ModelReader.read(
                    new DwarfFile(name ->
                            sections.containsKey(name) ? sections.get(name).asSource(name) : ByteSource.empty(name)),
                    program,
                    Workers.onAllCores());
            return program.build();
        }
    }

    private record Reference(int offset) {}

    private static final byte[] IN_RAX = {DW_OP_reg0};

    private static void assertRejected(String construct, Consumer<Assembler> dies) {
        assertThatThrownBy(() -> new Assembler().addUnit(dies).readProgram())
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(".debug_info+0x")
                .hasMessageContaining(construct);
    }

    @Test
    void rejectsUnsupportedAttribute() {
        assertRejected(
                "DW_AT_description on DW_TAG_class_type",
                unit -> unit.addDie(DW_TAG_class_type, false, DW_AT_name, "A", DW_AT_description, "text"));
    }

    @Test
    void rejectsUnsupportedTypeTag() {
        assertRejected("DW_TAG_enumeration_type", unit -> unit.addDie(DW_TAG_enumeration_type, false, DW_AT_name, "E"));
    }

    @Test
    void rejectsLexicalBlock() {
        assertRejected(
                "DW_TAG_lexical_block",
                unit -> unit.addMethod(IN_RAX, code -> code.addDie(DW_TAG_lexical_block, false)));
    }

    @Test
    void rejectsUnsupportedLocation() {
        assertRejected(
                "unknown kind of location",
                unit -> unit.addMethod(new byte[] {DW_OP_reg0, (byte) DW_OP_piece, 2}, code -> {}));
    }

    @Test
    void rejectsCyclicType() {
        assertRejected("contains itself", unit -> {
            Reference loop = unit.addDie(DW_TAG_pointer_type, false, DW_AT_type, new Reference(unit.info.size()));
            unit.addDie(DW_TAG_typedef, false, DW_AT_name, "T", DW_AT_type, loop);
        });
    }

    @Test
    void rejectsMethodWithoutClassOrTypedef() {
        assertRejected(
                "DW_TAG_subprogram outside a class",
                unit -> unit.addDie(DW_TAG_subprogram, false, DW_AT_name, "read", DW_AT_declaration, 1));
    }

    @Test
    void defaultEncodingIgnoresGraalVm21ClassTagBits() {
        Program program = new Assembler()
                .addUnit(unit -> unit.addSelfReferencingClass(
                        "java.lang.Class", (byte) (DW_OP_lit0 + 7), (byte) DW_OP_not, (byte) DW_OP_and))
                .addUnit(unit -> unit.addSelfReferencingClass("shop.Cart"))
                .readProgram();

        assertThat(program.references()).isEqualTo(ReferenceEncoding.relativeTo(X64Register.R14));
        assertThat(program.classes())
                .extracting(type ->
                        ((Type.Encoded) type.fields().get(0).type()).encoding().tagBits())
                .containsExactly(3, 0);
    }

    @Test
    void convertsGraalVmXmm16NumberToAbi() {
        Program program = new Assembler()
                .addUnit(unit -> unit.addMethod(new byte[] {(byte) DW_OP_regx, 60}, code -> {}))
                .readProgram();
        CodeColumns code = new CodeColumns();
        program.code().get(0).unpack(code);

        assertThat(code.liveRanges().location(0)).isEqualTo(Location.register(X64Register.XMM16));
    }

    @Test
    void retainsCollidingClassNamesAcrossUnitPadding() {
        for (int padding = 0; padding < 10; padding++) {
            Assembler file = new Assembler();
            for (int size : List.of(8, 16)) {
                file.addUnit(
                        unit -> unit.addDie(DW_TAG_class_type, false, DW_AT_name, "größe.Ω", DW_AT_byte_size, size));
                file.info.zeros(padding);
            }

            assertThat(file.readProgram().classes())
                    .extracting(type -> type.ref().name() + " " + type.size())
                    .containsExactly("größe.Ω 8", "größe.Ω#2 16");
        }
    }

    @Test
    void derivesTruncatedStructSizeFromFields() {
        Program program = new Assembler()
                .addUnit(unit -> {
                    Reference type = unit.addDie(
                            DW_TAG_base_type,
                            false,
                            DW_AT_name,
                            "long",
                            DW_AT_byte_size,
                            8,
                            DW_AT_encoding,
                            DW_ATE_signed);
                    unit.addDie(DW_TAG_structure_type, true, DW_AT_name, "table", DW_AT_byte_size, 8);
                    unit.addDie(
                            DW_TAG_member,
                            false,
                            DW_AT_name,
                            "last",
                            DW_AT_type,
                            type,
                            DW_AT_data_member_location,
                            256);
                    unit.endChildren();
                })
                .readProgram();

        assertThat(program.classes()).extracting(ClassDef::size).containsExactly(264);
    }
}
