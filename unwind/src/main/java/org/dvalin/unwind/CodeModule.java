package org.dvalin.unwind;

import org.jspecify.annotations.Nullable;

/** Code loaded in a process. A walk queries only the modules that it reaches, so both methods may be lazy. */
public interface CodeModule {
    /**
     * Returns the load bias, which for a Windows image is its base address.
     *
     * @return a runtime address minus the corresponding address in the tables
     */
    long bias();

    /**
     * Returns the module's unwind tables.
     *
     * @return the tables, or null if there are none, as for generated code or a missing file
     */
    @Nullable
    UnwindTables tables();

    /**
     * Creates a module from known values.
     *
     * @param bias the load bias
     * @param tables the unwind tables, or null
     * @return the module
     */
    static CodeModule of(long bias, @Nullable UnwindTables tables) {
        record Loaded(long bias, @Nullable UnwindTables tables) implements CodeModule {}
        return new Loaded(bias, tables);
    }
}
