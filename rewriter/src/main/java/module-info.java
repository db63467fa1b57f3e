import org.jspecify.annotations.NullMarked;

/** Rewrites, attaches and converts the debug info of a linked binary. */
@NullMarked
module org.dvalin.rewriter {
    requires transitive org.dvalin.reader;
    requires transitive org.dvalin.writer.codeview;
    requires transitive org.dvalin.writer.elf;
    requires transitive org.dvalin.writer.macho;
    requires com.github.luben.zstd_jni;
    requires com.sun.jna;
    requires org.dvalin.unwind;
    requires org.dvalin.analysis;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.rewriter;
}
