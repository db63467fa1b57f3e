import org.jspecify.annotations.NullMarked;

/** Writes DWARF and call frame information for macOS. */
@NullMarked
module org.dvalin.writer.macho {
    requires transitive org.dvalin.emitter;
    requires transitive org.dvalin.formats;
    requires org.dvalin.writer.dwarf;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.writer.macho.object;
    exports org.dvalin.writer.macho.dsym to
            org.dvalin.rewriter;
}
