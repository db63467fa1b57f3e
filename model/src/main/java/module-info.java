import org.jspecify.annotations.NullMarked;

/** A format-independent model of a compiled program. The entry point is {@link org.dvalin.model.Program}. */
@NullMarked
module org.dvalin.model {
    requires static transitive org.jspecify;
    requires transitive org.dvalin.support;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.model;
    exports org.dvalin.model.work;
    exports org.dvalin.model.naming to
            org.dvalin.inspect,
            org.dvalin.reader;
}
