import org.jspecify.annotations.NullMarked;

/** Atomic output files and the ordered thread pool. */
@NullMarked
module org.dvalin.support {
    requires static transitive org.jspecify;

    exports org.dvalin.support to
            org.dvalin.cli,
            org.dvalin.formats,
            org.dvalin.inspect,
            org.dvalin.model,
            org.dvalin.reader,
            org.dvalin.rewriter,
            org.dvalin.unwind,
            org.dvalin.writer.codeview,
            org.dvalin.writer.elf,
            org.dvalin.writer.macho;
}
