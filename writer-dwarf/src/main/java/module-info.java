import org.jspecify.annotations.NullMarked;

/** Encodes DWARF 5 and call frame information for the writers of object file formats. */
@NullMarked
module org.dvalin.writer.dwarf {
    requires transitive org.dvalin.emitter;
    requires transitive org.dvalin.formats;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.writer.dwarf to
            org.dvalin.writer.elf,
            org.dvalin.writer.macho;
}
