import org.jspecify.annotations.NullMarked;

/** A minimal, complete compiler backend to use as a template. */
@NullMarked
module org.dvalin.examples {
    requires org.dvalin.reader;
    requires org.dvalin.writer.elf;
}
