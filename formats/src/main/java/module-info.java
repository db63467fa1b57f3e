import org.jspecify.annotations.NullMarked;

/** File format constants and the byte-level I/O shared by readers and writers. */
@NullMarked
module org.dvalin.formats {
    requires static transitive org.jspecify;
    requires transitive org.dvalin.model;

    exports org.dvalin.formats;
    exports org.dvalin.formats.dwarf;
    exports org.dvalin.formats.elf;
    exports org.dvalin.formats.io;
    exports org.dvalin.formats.pe;
    exports org.dvalin.formats.capture to
            org.dvalin.unwind;
    exports org.dvalin.formats.macho to
            org.dvalin.inspect,
            org.dvalin.reader,
            org.dvalin.rewriter,
            org.dvalin.writer.macho;
    exports org.dvalin.formats.object to
            org.dvalin.inspect,
            org.dvalin.reader,
            org.dvalin.rewriter,
            org.dvalin.unwind,
            org.dvalin.writer.macho;
}
