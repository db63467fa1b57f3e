import org.jspecify.annotations.NullMarked;

/** The main entry point of the library: {@link org.dvalin.emitter.Emitter} writes a program to an output. */
@NullMarked
module org.dvalin.emitter {
    requires it.unimi.dsi.fastutil.core;
    requires transitive org.dvalin.model;

    exports org.dvalin.emitter;
}
