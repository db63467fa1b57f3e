package org.dvalin.writer.dwarf;

import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;
import org.dvalin.model.Type;

/** The unit-independent attributes of a type's DIE. {@link DeclarationCache} has one instance for each type. */
sealed interface TypeNode {
    /** The {@link Layout#declaredSize} of a class whose declarations have no size. */
    int NO_SIZE = -1;

    record Base(Primitive primitive, SharedString name) implements TypeNode {}

    record Pointer(TypeNode target, int size) implements TypeNode {}

    record Array(TypeNode element, int length) implements TypeNode {}

    record Alias(ClassRef ref, SharedString name, TypeNode aliasedType) implements TypeNode {}

    /**
     * A class. For an alias, whose type is a typedef, it only contains the members.
     *
     * @param declaredSize the {@code DW_AT_byte_size} of its declarations
     */
    record Layout(ClassRef ref, SharedString name, int tag, int declaredSize, boolean isAlias) implements TypeNode {}

    /**
     * The target type of an encoded reference: a subclass whose data is located at the decoded address.
     *
     * @param isDefault whether the defining unit of its class defines it
     */
    record Wrapper(Type.Encoded encoded, SharedString name, TypeNode layout, boolean isDefault) implements TypeNode {}
}
