import org.jspecify.annotations.NullMarked;

/** The outputs for Windows: COFF objects with CodeView and unwind data, and PDB files. */
@NullMarked
module org.dvalin.writer.codeview {
    requires transitive org.dvalin.emitter;
    requires transitive org.dvalin.formats;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.writer.codeview;
}
