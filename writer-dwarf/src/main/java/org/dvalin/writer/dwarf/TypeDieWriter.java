package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.Type;

/**
 * Writes the types that one unit references. There are no cross-unit references: a class that is defined elsewhere is
 * only declared, and debuggers look it up by name on demand. That prevents gdb from expanding every reachable unit.
 */
final class TypeDieWriter {
    private final Program program;
    private final DieWriter dies;
    private final LocationExpressionEncoder expressions;
    private final IdentityHashMap<TypeNode, DieLabel> labels;

    /** Layouts and wrappers in order of first reference. */
    private final List<TypeNode> referencedClasses = new ArrayList<>();

    private final List<Type> defined = new ArrayList<>();

    TypeDieWriter(Program program, DieWriter dies, LocationExpressionEncoder expressions, int expectedTypes) {
        this.program = program;
        this.dies = dies;
        this.expressions = expressions;
        labels = new IdentityHashMap<>(expectedTypes);
    }

    /** Returns the DIE of a type. The first call for a type may write DIEs, so it must occur between top-level DIEs. */
    DieLabel getOrWriteDie(TypeNode type) {
        DieLabel label = labels.get(type);
        if (label == null) {
            label = writeType(type);
            labels.put(type, label);
        }
        return label;
    }

    /** The primitives, aliases and wrappers that this unit defines. */
    List<Type> defined() {
        return defined;
    }

    private DieLabel writeType(TypeNode type) {
        if (type instanceof TypeNode.Pointer pointer) {
            return writePointer(getOrWriteDie(pointer.target()), pointer.size());
        } else if (type instanceof TypeNode.Base base) {
            return writeBase(base);
        } else if (type instanceof TypeNode.Alias alias) {
            return writeAlias(alias, getOrWriteDie(alias.aliasedType()));
        } else if (type instanceof TypeNode.Array array) {
            return writeArray(getOrWriteDie(array.element()), array.length());
        }
        referencedClasses.add(type);
        return new DieLabel();
    }

    private DieLabel beginDie(int tag) {
        DieLabel label = new DieLabel();
        dies.bindLabel(label).begin(tag);
        return label;
    }

    private DieLabel writeBase(TypeNode.Base base) {
        Primitive primitive = base.primitive();
        defined.add(primitive);
        boolean isVoid = primitive.kind() == Primitive.Kind.VOID;
        DieLabel label = beginDie(isVoid ? DW_TAG_unspecified_type : DW_TAG_base_type);
        dies.string(DW_AT_name, base.name());
        if (!isVoid) {
            dies.number(DW_AT_byte_size, primitive.size()).number(DW_AT_encoding, getBaseEncoding(primitive.kind()));
        }
        dies.end(false);
        return label;
    }

    private static int getBaseEncoding(Primitive.Kind kind) {
        return switch (kind) {
            case BOOLEAN -> DW_ATE_boolean;
            case SIGNED -> DW_ATE_signed;
            case UNSIGNED, VOID -> DW_ATE_unsigned;
            case SIGNED_CHARACTER -> DW_ATE_signed_char;
            case UNSIGNED_CHARACTER -> DW_ATE_unsigned_char;
            case FLOAT -> DW_ATE_float;
        };
    }

    private DieLabel writePointer(DieLabel target, int size) {
        DieLabel label = beginDie(DW_TAG_pointer_type);
        if (size != Architecture.WORD_SIZE) {
            dies.number(DW_AT_byte_size, size);
        }
        dies.reference(DW_AT_type, target).end(false);
        return label;
    }

    private DieLabel writeAlias(TypeNode.Alias alias, DieLabel aliasedType) {
        defined.add(alias.ref());
        beginLoaderNamespace(alias.ref());
        DieLabel label = beginDie(DW_TAG_typedef);
        dies.string(DW_AT_name, alias.name()).reference(DW_AT_type, aliasedType).end(false);
        endLoaderNamespace(alias.ref());
        return label;
    }

    private DieLabel writeArray(DieLabel element, int length) {
        boolean bounded = length != Type.Array.UNKNOWN_LENGTH;
        DieLabel label = beginDie(DW_TAG_array_type);
        dies.reference(DW_AT_type, element).end(bounded);
        if (bounded) {
            dies.begin(DW_TAG_subrange_type).number(DW_AT_count, length).end(false);
            dies.endChildren();
        }
        return label;
    }

    /** Begins the DIE of a class. The caller must later call {@link #endLoaderNamespace}. */
    void beginClass(TypeNode.Layout layout) {
        beginLoaderNamespace(layout.ref());
        if (!layout.isAlias()) {
            dies.bindLabel(getOrWriteDie(layout));
        }
        dies.begin(layout.tag()).string(DW_AT_name, layout.name());
    }

    /** As {@link #beginClass}, for a class that another unit defines. */
    DieWriter beginDeclaration(TypeNode.Layout layout) {
        beginClass(layout);
        if (layout.declaredSize() != TypeNode.NO_SIZE) {
            dies.number(DW_AT_byte_size, layout.declaredSize());
        }
        return dies.flag(DW_AT_declaration, true);
    }

    void defineWrapper(TypeNode.Wrapper wrapper) {
        Type.Encoded encoded = wrapper.encoded();
        defined.add(encoded);
        DieLabel layout = getOrWriteDie(wrapper.layout());
        beginWrapper(wrapper)
                .number(DW_AT_byte_size, program.sizeOf(encoded.target().embedded()));
        dies.expression(DW_AT_data_location, expressions.encodeDataLocation(encoded.encoding()))
                .end(true);
        writeInheritance(layout);
        dies.endChildren();
        endLoaderNamespace(encoded.target());
    }

    private DieWriter beginWrapper(TypeNode.Wrapper wrapper) {
        beginLoaderNamespace(wrapper.encoded().target());
        return dies.bindLabel(getOrWriteDie(wrapper)).begin(DW_TAG_class_type).string(DW_AT_name, wrapper.name());
    }

    void writeInheritance(DieLabel superclass) {
        dies.begin(DW_TAG_inheritance).reference(DW_AT_type, superclass).number(DW_AT_data_member_location, 0);
        dies.number(DW_AT_accessibility, DW_ACCESS_public).end(false);
    }

    /** Writes every class and wrapper that is referenced and has no DIE yet. */
    void declareRemainingTypes() {
        // Defining a wrapper can add to the list.
        for (int i = 0; i < referencedClasses.size(); i++) {
            TypeNode type = referencedClasses.get(i);
            if (getOrWriteDie(type).isBound()) {
                continue;
            }
            if (type instanceof TypeNode.Layout layout) {
                beginDeclaration(layout).end(false);
                endLoaderNamespace(layout.ref());
            } else if (type instanceof TypeNode.Wrapper wrapper && wrapper.isDefault()) {
                beginWrapper(wrapper).flag(DW_AT_declaration, true).end(false);
                endLoaderNamespace(wrapper.encoded().target());
            } else {
                defineWrapper((TypeNode.Wrapper) type);
            }
        }
    }

    void beginLoaderNamespace(ClassRef ref) {
        if (!ref.loader().isEmpty()) {
            dies.begin(DW_TAG_namespace).string(DW_AT_name, ref.loader()).end(true);
        }
    }

    void endLoaderNamespace(ClassRef ref) {
        if (!ref.loader().isEmpty()) {
            dies.endChildren();
        }
    }
}
