import org.jspecify.annotations.NullMarked;

/** Derives exact frames and stepping data from the x86-64 and AArch64 machine code of GraalVM's methods. */
@NullMarked
module org.dvalin.analysis {
    requires transitive org.dvalin.model;
    requires com.github.icedland.iced.x86;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.analysis to
            org.dvalin.cli,
            org.dvalin.inspect,
            org.dvalin.rewriter,
            org.dvalin.unwind;
}
