package org.dvalin.writer.dwarf;

import org.dvalin.model.Address;
import org.dvalin.model.Location;
import org.dvalin.model.Program;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.model.StaticField;
import org.jspecify.annotations.Nullable;

/** The heap base register, and the address of {@link ReferenceEncoding#BASE_GLOBAL}, which holds its value. */
record HeapBase(Register register, Address global) {
    /** Null if {@code program} has no such register or global. */
    static @Nullable HeapBase find(Program program) {
        Register register =
                program.references() == null ? null : program.references().base();
        for (StaticField global : program.globals()) {
            if (register != null
                    && global.name().equals(ReferenceEncoding.BASE_GLOBAL)
                    && global.location() instanceof Location.AtAddress at) {
                return new HeapBase(register, at.address());
            }
        }
        return null;
    }
}
