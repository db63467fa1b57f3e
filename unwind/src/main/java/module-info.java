import org.jspecify.annotations.NullMarked;

/** Unwinds stacks and symbolizes addresses. */
@NullMarked
module org.dvalin.unwind {
    requires transitive org.dvalin.reader;
    requires org.dvalin.analysis;
    requires com.github.luben.zstd_jni;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.unwind;
    exports org.dvalin.unwind.stacks;
    exports org.dvalin.unwind.symbols;
    exports org.dvalin.unwind.pdb to
            org.dvalin.inspect,
            org.dvalin.rewriter;
}
