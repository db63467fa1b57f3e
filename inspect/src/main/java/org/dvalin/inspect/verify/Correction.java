package org.dvalin.inspect.verify;

import java.util.Locale;

/** The kinds of difference from GraalVM's debug info that {@link Verifier} accepts, because they correct it. */
public enum Correction {
    LINE("a row had another method's line, or a Kotlin method's last line at its entry"),
    STATEMENT("a row became a statement or stopped being one, so that its line stops once for each pass"),
    VARIABLE("a range of a variable has another location, or none, after the instruction at which GraalVM recorded it");

    private final String description;

    Correction(String description) {
        this.description = description;
    }

    /**
     * Returns a stable name for scripts.
     *
     * @return the name, such as {@code statement}
     */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /**
     * Returns what is counted.
     *
     * @return one instance of the correction in words
     */
    public String description() {
        return description;
    }
}
