import org.jspecify.annotations.NullMarked;

/** Reads binaries, class files and model files. */
@NullMarked
module org.dvalin.reader {
    requires transitive org.dvalin.formats;
    requires transitive org.dvalin.model;
    requires com.fasterxml.jackson.core;
    requires com.github.luben.zstd_jni;
    requires it.unimi.dsi.fastutil.core;
    requires org.objectweb.asm.tree;
    requires org.tukaani.xz;

    exports org.dvalin.reader.classfile;
    exports org.dvalin.reader.json;
    exports org.dvalin.reader.names;
    exports org.dvalin.reader.dwarf to
            org.dvalin.inspect,
            org.dvalin.rewriter,
            org.dvalin.unwind;
    exports org.dvalin.reader.elf to
            org.dvalin.cli,
            org.dvalin.inspect,
            org.dvalin.rewriter,
            org.dvalin.unwind;
    exports org.dvalin.reader.frame to
            org.dvalin.inspect,
            org.dvalin.rewriter,
            org.dvalin.unwind;
    exports org.dvalin.reader.macho to
            org.dvalin.cli,
            org.dvalin.inspect,
            org.dvalin.rewriter,
            org.dvalin.unwind;
    exports org.dvalin.reader.metadata to
            org.dvalin.inspect,
            org.dvalin.rewriter,
            org.dvalin.unwind;
    exports org.dvalin.reader.model to
            org.dvalin.cli,
            org.dvalin.inspect,
            org.dvalin.rewriter;
    exports org.dvalin.reader.pe to
            org.dvalin.rewriter,
            org.dvalin.unwind;
    exports org.dvalin.reader.section to
            org.dvalin.cli,
            org.dvalin.inspect,
            org.dvalin.rewriter,
            org.dvalin.unwind;
}
