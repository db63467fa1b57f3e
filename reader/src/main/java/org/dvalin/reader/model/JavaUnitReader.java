package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import org.dvalin.formats.dwarf.StaticExpressions;
import org.dvalin.model.Access;
import org.dvalin.model.ClassRef;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.Forms;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.dwarf.Producer;
import org.jspecify.annotations.Nullable;

/** Reads the declarations of Java units, and skips their code. Not thread-safe. */
final class JavaUnitReader {
    private static final int MAX_NESTING = 16;

    private final DieCursor die;
    private final NameInterner names;
    private final LongArrayList offsets = new LongArrayList();
    private final LongArrayList parameterTypes = new LongArrayList();
    private final IntToLongFunction references = this::readReference;

    JavaUnitReader(DwarfFile dwarf, NameInterner names) {
        die = new DieCursor(dwarf);
        this.names = names;
    }

    Optional<JavaUnit> read(DwarfUnit header) {
        if (!Producer.of(die.openUnit(header).root()).isJava()) {
            return Optional.empty();
        }
        SupportedAttributes.UNIT.requireSupported(die);
        JavaUnit unit = new JavaUnit(header, Producer.of(die.root()).isDvalin());
        LineHeader lines = LineHeader.of(die);
        if (lines != null) {
            unit.files = new String[lines.fileCount()];
            for (int i = 0; i < unit.files.length; i++) {
                unit.files[i] = names.intern(lines.getFile(i));
            }
        }
        if (die.hasChildren()) {
            readTopLevel(unit, "");
        }
        while (die.hasMore()) {
            if (die.next()) {
                throw die.createError("a DIE follows the end of its unit's tree");
            }
        }
        return Optional.of(unit);
    }

    private void readTopLevel(JavaUnit unit, String loader) {
        // GraalVM for JDK 21 declares the methods of a word or C pointer outside any class, just before its typedef.
        List<JavaDie> pendingMethods = new ArrayList<>(0);
        while (die.next()) {
            if (JavaCodeReader.isCode(die)) {
                unit.code.add(die.offset());
                die.skipChildren();
                continue;
            }
            SupportedAttributes.DECLARATION.requireSupported(die);
            if (die.tag() == DW_TAG_namespace) {
                String name = readName(DW_AT_name);
                if (name == null || !loader.isEmpty()) {
                    throw SupportedAttributes.createUnsupportedError(die, "a nested or unnamed namespace");
                }
                if (die.hasChildren()) {
                    readTopLevel(unit, name);
                }
            } else if (die.tag() == DW_TAG_subprogram && die.has(DW_AT_specification)) {
                readAbstractInstance(unit, null);
            } else if (die.tag() == DW_TAG_subprogram && ClasslessMethods.isClassless(die)) {
                readClasslessMethod(unit);
            } else if (die.tag() == DW_TAG_subprogram) {
                pendingMethods.add(readDie(unit, 0));
            } else {
                JavaDie javaDie = readDie(unit, 0);
                javaDie.loader = loader;
                unit.topLevel.add(javaDie);
                if (javaDie.tag == DW_TAG_typedef && !pendingMethods.isEmpty()) {
                    javaDie.children = List.copyOf(pendingMethods);
                    pendingMethods.clear();
                }
            }
        }
        if (!pendingMethods.isEmpty()) {
            throw SupportedAttributes.createUnsupportedError(
                    pendingMethods.get(0), "DW_TAG_subprogram outside a class");
        }
    }

    /** Adds the method to a synthetic declaration of its class, which the unit lacks. */
    private void readClasslessMethod(JavaUnit unit) {
        ClassRef owner = ClasslessMethods.findOwner(die);
        if (owner == null) {
            throw SupportedAttributes.createUnsupportedError(
                    die, "a method outside a class whose linkage name specifies no class");
        }
        JavaDie declaration = new JavaDie(unit, die.offset(), DW_TAG_class_type);
        declaration.loader = owner.loader();
        declaration.name = owner.name();
        declaration.children = List.of(readDie(unit, 0));
        unit.syntheticClasses.add(declaration);
    }

    private JavaDie readDie(JavaUnit unit, int depth) {
        SupportedAttributes.DECLARATION.requireSupported(die);
        JavaDie javaDie = new JavaDie(unit, die.offset(), die.tag());
        readAttributes(javaDie);
        if (javaDie.tag != DW_TAG_formal_parameter && javaDie.tag != DW_TAG_variable) {
            unit.dies.add(javaDie);
        }
        if (!die.hasChildren()) {
            return javaDie;
        }
        if (depth == MAX_NESTING) {
            throw SupportedAttributes.createUnsupportedError(
                    die, "declarations nested more than " + MAX_NESTING + " deep");
        }
        boolean hasAbstractInstances =
                unit.isDvalin && javaDie.isDeclaration && !javaDie.artificial && javaDie.tag != DW_TAG_subprogram;
        while (die.next()) {
            if (die.tag() == DW_TAG_subprogram && hasAbstractInstances) {
                // The other subprograms only add a name to gdb's index.
                if (die.has(DW_AT_inline) || die.hasChildren()) {
                    readAbstractInstance(unit, javaDie);
                }
            } else if (die.tag() == DW_TAG_subprogram && unit.header.type() == DW_UT_type) {
                // GraalVM declares each method again, with its variables, in the class's compile unit.
                die.skipChildren();
            } else {
                javaDie.addChild(readDie(unit, depth + 1));
            }
        }
        return javaDie;
    }

    private void readAttributes(JavaDie javaDie) {
        javaDie.name = readName(DW_AT_name);
        javaDie.linkageName = die.getString(DW_AT_linkage_name);
        javaDie.readFlagsAndReferences(die, references);
        javaDie.size = readNumber(DW_AT_byte_size, JavaDie.ABSENT);
        javaDie.number = readNumber(
                DW_AT_data_member_location, readNumber(DW_AT_encoding, readNumber(DW_AT_count, JavaDie.ABSENT)));
        javaDie.fileIndex = readNumber(DW_AT_decl_file, JavaDie.ABSENT);
        // GraalVM writes an unknown line, -1, in two bytes.
        boolean unknownLine =
                die.getForm(DW_AT_decl_line) == DW_FORM_data2 && die.getNumber(DW_AT_decl_line, 0) == 0xffff;
        javaDie.line = unknownLine ? 0 : readNumber(DW_AT_decl_line, 0);
        javaDie.access = switch (readNumber(DW_AT_accessibility, DW_ACCESS_public)) {
            case DW_ACCESS_protected -> Access.PROTECTED;
            case DW_ACCESS_private -> Access.PRIVATE;
            default -> Access.PUBLIC;
        };
        if (die.has(DW_AT_location) || die.has(DW_AT_data_location)) {
            javaDie.expression = StaticExpressions.toPlainForm(
                    die.getBlock(die.has(DW_AT_location) ? DW_AT_location : DW_AT_data_location));
        }
        if (die.has(DW_AT_bit_size)
                && (javaDie.tag != DW_TAG_base_type
                        || (javaDie.number != DW_ATE_boolean
                                && die.getNumber(DW_AT_bit_size, 0) != (8 * javaDie.size & 0xff)))) {
            throw SupportedAttributes.createUnsupportedError(die, "a bit field");
        }
    }

    private void readAbstractInstance(JavaUnit unit, @Nullable JavaDie owner) {
        SupportedAttributes.DECLARATION.requireSupported(die);
        long offset = die.offset();
        long declaration = readReference(DW_AT_specification);
        long returnType = readReference(DW_AT_type);
        String name = readName(DW_AT_name);
        String linkageName = readName(DW_AT_linkage_name);
        String source = null;
        boolean hasReceiver = false;
        offsets.clear();
        parameterTypes.clear();
        for (boolean more = die.hasChildren(); more && die.next(); ) {
            SupportedAttributes.DECLARATION.requireSupported(die);
            if ((die.tag() != DW_TAG_formal_parameter && die.tag() != DW_TAG_variable) || die.hasChildren()) {
                throw SupportedAttributes.createUnsupportedError(
                        die, SupportedAttributes.getTagName(die.tag()) + " in an inlined method");
            }
            offsets.add(die.offset());
            source = source != null ? source : unit.getFile(die.getNumber(DW_AT_decl_file, JavaDie.ABSENT));
            if (owner != null && die.tag() == DW_TAG_formal_parameter) {
                parameterTypes.add(readReference(DW_AT_type));
                hasReceiver |= die.getFlag(DW_AT_artificial);
            }
        }
        AbstractInstance.Identity identity = owner == null || name == null
                ? new AbstractInstance.ByReference(declaration, source)
                : new AbstractInstance.BySignature(
                        owner, name, linkageName, returnType, parameterTypes.toLongArray(), hasReceiver);
        unit.abstractInstances.add(new AbstractInstance(offset, offsets.toLongArray(), identity));
    }

    private @Nullable String readName(int attribute) {
        return names.intern(die.getString(attribute));
    }

    private long readReference(int attribute) {
        long target = die.getReference(attribute);
        if (target == DieCursor.NO_OFFSET && die.has(attribute)) {
            throw die.createError("refers to a type unit or a file that is not there");
        }
        return target;
    }

    private int readNumber(int attribute, int defaultValue) {
        if (!die.has(attribute)) {
            return defaultValue;
        }
        long value = die.getNumber(attribute, 0);
        if (value < 0 || value > Integer.MAX_VALUE || Forms.isBlock(die.getForm(attribute))) {
            throw SupportedAttributes.createUnsupportedError(
                    die, "a size, offset or line that is not a small constant");
        }
        return (int) value;
    }
}
