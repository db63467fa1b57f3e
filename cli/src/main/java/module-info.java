import org.jspecify.annotations.NullMarked;

/** The {@code dvalin} command. */
@NullMarked
module org.dvalin.cli {
    requires info.picocli;
    requires org.dvalin.analysis;
    requires org.dvalin.rewriter;
    requires org.dvalin.inspect;
}
