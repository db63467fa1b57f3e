import org.jspecify.annotations.NullMarked;

/** Writes DWARF and call frame information, into ELF objects or into linked ELF files. */
@NullMarked
module org.dvalin.writer.elf {
    requires transitive org.dvalin.emitter;
    requires transitive org.dvalin.formats;
    requires org.dvalin.writer.dwarf;
    requires it.unimi.dsi.fastutil.core;

    exports org.dvalin.writer.elf.dwarf;
    exports org.dvalin.writer.elf.frame;
    exports org.dvalin.writer.elf.object;
    exports org.dvalin.writer.elf.file to
            org.dvalin.rewriter;
    exports org.dvalin.writer.elf.index to
            org.dvalin.rewriter;
    exports org.dvalin.writer.elf.printers to
            org.dvalin.cli,
            org.dvalin.rewriter;
}
