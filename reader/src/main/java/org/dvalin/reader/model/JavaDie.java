package org.dvalin.reader.model;

import java.util.Objects;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Access;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.reader.dwarf.DeclarationNode;
import org.jspecify.annotations.Nullable;

/** A declaration DIE of a Java unit: a type, a member, a method or a method's variable. */
final class JavaDie extends DeclarationNode<JavaDie> {
    final JavaUnit unit;
    /** The enclosing namespace, which names a class loader. */
    String loader = "";

    int fileIndex = ABSENT;
    Access access = Access.PUBLIC;
    /** Its {@code DW_AT_location} or {@code DW_AT_data_location}. */
    byte @Nullable [] expression;

    // The counterparts in the model, once they are resolved.
    @Nullable
    ClassRef ref;

    @Nullable
    Method method;

    JavaDie(JavaUnit unit, long offset, int tag) {
        super(offset, tag);
        this.unit = unit;
    }

    String requireName() {
        if (name == null) {
            throw createError("the DIE has no name");
        }
        return name;
    }

    /** Returns a cursor on the expression, whose error messages name this DIE. */
    Cursor readExpression() {
        String sourceName = unit.header.file().getSection(unit.header.section()) + "+0x" + Long.toHexString(offset);
        return ByteSource.of(sourceName + ": expression", Objects.requireNonNull(expression))
                .cursor();
    }

    /** Runs a step that adds this DIE to the model, and attributes a {@link ModelException} to the DIE. */
    void runWithErrorContext(Runnable step) {
        try {
            step.run();
        } catch (ModelException e) {
            throw createError(String.valueOf(e.getMessage()));
        }
    }

    BadInputException createError(String cause) {
        return unit.createError(offset, cause);
    }
}
