package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import org.dvalin.model.Architecture;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Type;
import org.dvalin.reader.dwarf.DieCursor;
import org.jspecify.annotations.Nullable;

/** Converts the type DIEs of Java units to the model's types. Thread-safe. */
final class JavaTypeConverter {
    private static final int MAX_NESTING = 100;

    private final JavaDeclarationIndex declarations;
    private final LocationReader locations;

    JavaTypeConverter(JavaDeclarationIndex declarations, Architecture architecture) {
        this.declarations = declarations;
        locations = new LocationReader(architecture);
    }

    /** The type of a member, variable or result. */
    Type getType(JavaDie die) {
        return getType(die, 0);
    }

    Type getTypeAt(JavaDie referrer, long offset) {
        return offset == DieCursor.NO_OFFSET
                ? Primitive.VOID
                : resolveType(declarations.resolveReference(referrer, offset), 0);
    }

    private Type getType(JavaDie die, int depth) {
        return die.type == DieCursor.NO_OFFSET
                ? Primitive.VOID
                : resolveType(declarations.resolveReference(die, die.type), depth + 1);
    }

    /** Returns the class that a {@code DW_TAG_inheritance} DIE references. */
    ClassRef getSuperclass(JavaDie inheritance) {
        if (inheritance.number > 0 || !(getType(inheritance) instanceof Type.Embedded parent)) {
            throw SupportedAttributes.createUnsupportedError(inheritance, "a base that is not a class at offset 0");
        }
        return parent.target();
    }

    private Type resolveType(JavaDie die, int depth) {
        // Threads that race here compute equal, immutable values.
        Type resolved = die.resolvedType;
        if (resolved == null) {
            if (depth > MAX_NESTING) {
                throw die.createError("the type contains itself, or nests deeper than the limit of " + MAX_NESTING);
            }
            resolved = convertType(die, depth);
            die.resolvedType = resolved;
        }
        return resolved;
    }

    private Type convertType(JavaDie die, int depth) {
        return switch (die.tag) {
            case DW_TAG_base_type -> new Primitive(die.requireName(), getPrimitiveKind(die), die.size);
            case DW_TAG_unspecified_type -> new Primitive(die.requireName(), Primitive.Kind.VOID, 0);
            case DW_TAG_typedef -> declarations.resolveClassRef(die);
            case DW_TAG_pointer_type -> convertPointer(die, depth);
            case DW_TAG_array_type -> new Type.Array(getType(die, depth), getArrayLength(die));
            case DW_TAG_class_type, DW_TAG_union_type, DW_TAG_structure_type -> {
                if (die.expression != null) {
                    throw SupportedAttributes.createUnsupportedError(die, "an encoded object that is held by value");
                }
                yield declarations.resolveClassRef(die).embedded();
            }
            default ->
                throw SupportedAttributes.createUnsupportedError(
                        die, SupportedAttributes.getTagName(die.tag) + " as a type");
        };
    }

    private static Primitive.Kind getPrimitiveKind(JavaDie die) {
        return switch (die.number) {
            case DW_ATE_boolean -> Primitive.Kind.BOOLEAN;
            case DW_ATE_signed -> Primitive.Kind.SIGNED;
            case DW_ATE_unsigned -> Primitive.Kind.UNSIGNED;
            case DW_ATE_signed_char -> Primitive.Kind.SIGNED_CHARACTER;
            case DW_ATE_unsigned_char -> Primitive.Kind.UNSIGNED_CHARACTER;
            case DW_ATE_float -> Primitive.Kind.FLOAT;
            default -> throw SupportedAttributes.createUnsupportedError(die, "the base type encoding " + die.number);
        };
    }

    private static int getArrayLength(JavaDie array) {
        if (array.children.size() > 1 || array.children.stream().anyMatch(child -> child.tag != DW_TAG_subrange_type)) {
            throw SupportedAttributes.createUnsupportedError(array, "an array of several dimensions");
        }
        return array.children.isEmpty() ? Type.Array.UNKNOWN_LENGTH : array.children.get(0).number;
    }

    private Type convertPointer(JavaDie pointer, int depth) {
        int size = pointer.size == JavaDie.ABSENT ? Architecture.WORD_SIZE : pointer.size;
        JavaDie wrapper = pointer.type == DieCursor.NO_OFFSET
                ? null
                : findWrapper(declarations.resolveReference(pointer, pointer.type));
        if (wrapper != null) {
            return convertEncodedReference(wrapper, size);
        }
        if (size != Architecture.WORD_SIZE) {
            throw SupportedAttributes.createUnsupportedError(pointer, "a plain pointer of " + size + " bytes");
        }
        return getType(pointer, depth).pointer();
    }

    private @Nullable JavaDie findWrapper(JavaDie target) {
        if (target.tag != DW_TAG_class_type) {
            return null;
        }
        return target.expression != null
                ? target
                : target.isDeclaration ? declarations.wrappers().get(declarations.resolveClassRef(target)) : null;
    }

    /** The type of a pointer of {@code size} bytes to a class with a {@code DW_AT_data_location}. */
    Type.Encoded convertEncodedReference(JavaDie wrapper, int size) {
        ReferenceEncoding encoding =
                wrapper.expression == null ? null : locations.readDataLocation(wrapper.readExpression(), size);
        if (encoding == null || wrapper.children.size() != 1 || wrapper.children.get(0).tag != DW_TAG_inheritance) {
            throw SupportedAttributes.createUnsupportedError(wrapper, "an unknown kind of DW_AT_data_location");
        }
        JavaDie inheritance = wrapper.children.get(0);
        JavaDie layout = declarations.resolveReference(inheritance, inheritance.type);
        if (layout.tag == DW_TAG_pointer_type) {
            throw SupportedAttributes.createUnsupportedError(inheritance, "a pointer as a base class");
        }
        ClassRef target =
                layout.tag == DW_TAG_typedef ? declarations.resolveClassRef(layout) : getSuperclass(inheritance);
        boolean hasDefaultName = wrapper.requireName().equals(Type.Encoded.PREFIX + layout.name);
        return hasDefaultName ? target.encoded(encoding) : new Type.Encoded(target, encoding, wrapper.requireName());
    }
}
