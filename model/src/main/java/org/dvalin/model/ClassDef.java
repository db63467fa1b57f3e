package org.dvalin.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The layout of a class. Its methods are listed by {@link Program#methods}.
 *
 * @param ref the class name and loader
 * @param kind the kind of class
 * @param source the source file path, absolute or relative to {@link Program#sourceRoot}; null if unknown
 * @param size the instance size in bytes, excluding array elements
 * @param superclass the superclass, or null
 * @param aliasOf the target type of an {@link Kind#ALIAS alias}; null for the other kinds
 * @param fields the declared instance fields
 * @param statics the declared static fields
 */
public record ClassDef(
        ClassRef ref,
        Kind kind,
        @Nullable String source,
        int size,
        @Nullable ClassRef superclass,
        @Nullable Type aliasOf,
        List<Field> fields,
        List<StaticField> statics) {

    /** Marks a size that {@link ProgramBuilder#build} has yet to derive from the fields. */
    static final int DERIVED_SIZE = -1;

    /** The kind of a class. */
    public enum Kind {
        /** A class or an array class. */
        CLASS,
        /** A union of its implementors, so that a debugger can view an object as any of them. */
        INTERFACE,
        /** A foreign struct or an object header. */
        STRUCT,
        /** A typedef, such as a foreign pointer or word type. It has methods and static fields but no layout. */
        ALIAS
    }

    public ClassDef {
        fields = List.copyOf(fields);
        statics = List.copyOf(statics);
    }

    ClassDef withSize(int newSize) {
        return new ClassDef(ref, kind, source, newSize, superclass, aliasOf, fields, statics);
    }
}
