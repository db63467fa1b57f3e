package org.dvalin.emitter;

import java.io.IOException;
import org.dvalin.model.Program;
import org.dvalin.model.work.Progress;
import org.dvalin.model.work.Workers;

/**
 * Writes a program's debug info. An emitter is an immutable set of options. Its output depends only on the program and
 * these options, never on the thread count, the working directory or the time.
 *
 * <pre>{@code
 * Emitter.withDefaults().maxInlineDepth(4).emit(program, output);
 * }</pre>
 */
public final class Emitter {
    /** The value of {@link #maxInlineDepth(int)} that retains every inlined frame. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private final int maxInlineDepth;
    private final UnitLayout units;
    private final boolean linesOnly;
    private final PrefixMap prefixMap;
    private final Workers workers;

    private Emitter(int maxInlineDepth, UnitLayout units, boolean linesOnly, PrefixMap prefixMap, Workers workers) {
        this.prefixMap = prefixMap;
        this.linesOnly = linesOnly;
        this.maxInlineDepth = maxInlineDepth;
        this.units = units;
        this.workers = workers;
    }

    /**
     * Returns the default options.
     *
     * @return an emitter that writes all debug info, in one unit per class, using all processors
     */
    public static Emitter withDefaults() {
        return new Emitter(UNLIMITED, UnitLayout.CLASS, false, PrefixMap.NONE, Workers.onAllCores());
    }

    /**
     * Limits the number of inlined frames at an address. Deeper code is attributed to its innermost retained frame, at
     * the line of the call.
     *
     * @param depth the limit; 0 removes all inlined frames, and {@link #UNLIMITED} is the default
     * @return a copy with this option
     * @throws IllegalArgumentException if {@code depth} is negative
     */
    public Emitter maxInlineDepth(int depth) {
        if (depth < 0) {
            throw new IllegalArgumentException("maxInlineDepth must be >= 0, got " + depth);
        }
        return new Emitter(depth, units, linesOnly, prefixMap, workers);
    }

    /**
     * Returns the inline depth limit.
     *
     * @return the maximum number of inlined frames at an address, or {@link #UNLIMITED}
     */
    public int maxInlineDepth() {
        return maxInlineDepth;
    }

    /**
     * Sets how classes are partitioned into compile units.
     *
     * @param layout the partitioning; {@link UnitLayout#CLASS} by default
     * @return a copy with this option
     */
    public Emitter units(UnitLayout layout) {
        return new Emitter(maxInlineDepth, layout, linesOnly, prefixMap, workers);
    }

    /**
     * Returns the unit layout.
     *
     * @return how classes are partitioned into compile units
     */
    public UnitLayout units() {
        return units;
    }

    /**
     * Emits only what symbolizing and unwinding need: methods, lines, inlined calls and unwind info. Class layouts and
     * variables are omitted.
     *
     * @return a copy with this option
     */
    public Emitter linesOnly() {
        return new Emitter(maxInlineDepth, units, true, prefixMap, workers);
    }

    /**
     * Tests for lines-only mode.
     *
     * @return whether {@link #linesOnly} is set
     */
    public boolean isLinesOnly() {
        return linesOnly;
    }

    /**
     * Adds a rule that replaces a directory prefix of source paths. If several rules match, the last one added applies.
     *
     * @param from the prefix to replace, which matches whole path components
     * @param to the replacement; an empty string makes matching paths relative
     * @return a copy with this rule
     * @throws IllegalArgumentException if {@code from} is empty
     */
    public Emitter prefixMap(String from, String to) {
        return new Emitter(maxInlineDepth, units, linesOnly, prefixMap.with(from, to), workers);
    }

    PrefixMap prefixMap() {
        return prefixMap;
    }

    /**
     * Sets the number of worker threads, which does not affect the output.
     *
     * @param count from 1 to {@link Workers#MAX_THREADS}
     * @return a copy with this option
     * @throws IllegalArgumentException if {@code count} is out of range
     */
    public Emitter threads(int count) {
        return new Emitter(maxInlineDepth, units, linesOnly, prefixMap, new Workers(count, workers.progress()));
    }

    /**
     * Sets the progress listener.
     *
     * @param listener receives progress reports, on one thread at a time
     * @return a copy with this option
     */
    public Emitter progress(Progress listener) {
        return new Emitter(maxInlineDepth, units, linesOnly, prefixMap, new Workers(workers.threads(), listener));
    }

    /**
     * Returns the execution settings.
     *
     * @return the thread count and the progress listener
     */
    public Workers workers() {
        return workers;
    }

    /**
     * Writes the debug info of a program.
     *
     * @param <R> the result type of the output
     * @param program the program to describe
     * @param output the format and destination
     * @return the result of {@code output}, such as a summary or the encoded sections
     * @throws IOException if a file cannot be read or written
     * @throws org.dvalin.model.ModelException if the output format cannot represent {@code program}
     */
    public <R> R emit(Program program, Output<R> output) throws IOException {
        return output.write(new Emission(program, this));
    }
}
