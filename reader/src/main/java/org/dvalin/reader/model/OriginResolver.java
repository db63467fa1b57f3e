package org.dvalin.reader.model;

import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Variable;
import org.dvalin.reader.dwarf.DieCursor;
import org.jspecify.annotations.Nullable;

/** Resolves one producer's code DIEs to model objects for a {@link SubprogramImporter}. */
public interface OriginResolver {
    /** The method that a subprogram or an inlined subroutine is an instance of. */
    interface Origin {
        Method method();

        /** Returns the method's variable that the current DIE is an instance of, or null to skip the DIE. */
        @Nullable
        Variable resolveVariable(DieCursor die);
    }

    /** Resolves the current DIE, a subprogram or an inlined subroutine, without moving the cursor. */
    Origin resolveOrigin(DieCursor die);

    /** Returns a path from the current unit's file table, or null if {@code index} has none. */
    @Nullable
    String resolveFile(long index);

    /** Reads a location of the current variable DIE, or returns null to omit that location. */
    @Nullable
    Location readLocation(DieCursor die, Cursor expression);

    /** Whether lexical blocks become the model's blocks and line copies. If not, they only limit locations. */
    default boolean keepsBlocks() {
        return false;
    }

    /** Receives each DIE in a subprogram that has more than an abstract origin, and may reject it. */
    void validateDie(DieCursor die);
}
