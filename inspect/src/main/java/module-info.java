import org.jspecify.annotations.NullMarked;

/** Read-only operations on a binary: verify, stats, sources and stack reports. */
@NullMarked
module org.dvalin.inspect {
    requires transitive org.dvalin.unwind;
    requires com.fasterxml.jackson.core;
    requires it.unimi.dsi.fastutil.core;
    requires org.dvalin.analysis;

    exports org.dvalin.inspect.verify;
    exports org.dvalin.inspect.sources to
            org.dvalin.cli;
    exports org.dvalin.inspect.stacks to
            org.dvalin.cli;
    exports org.dvalin.inspect.stats to
            org.dvalin.cli;
    exports org.dvalin.inspect.symbols to
            org.dvalin.cli;
}
