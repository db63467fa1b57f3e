package org.dvalin.cli;

import java.io.PrintWriter;
import org.dvalin.model.work.Progress;

/** Shows the progress of a long run on one line, which is redrawn and then erased when a stage ends. */
final class TerminalProgress implements Progress {
    private static final long INITIAL_DELAY_NANOS = 400_000_000;
    private static final long REDRAW_NANOS = 100_000_000;
    private static final int WIDTH = 24;

    private final PrintWriter terminal;
    private long nextDraw = System.nanoTime() + INITIAL_DELAY_NANOS;
    private boolean drawn;

    private TerminalProgress(PrintWriter terminal) {
        this.terminal = terminal;
    }

    /** Java cannot test whether standard error is a terminal, so the launcher does and sets a property. */
    static Progress createIfTerminal(PrintWriter err) {
        return Boolean.getBoolean("dvalin.terminal") ? new TerminalProgress(err) : Progress.NONE;
    }

    @Override
    public void report(String stage, long done, long total) {
        if (done == total && drawn) {
            terminal.append("\r\033[K").flush();
            drawn = false;
        } else if (done < total && System.nanoTime() - nextDraw >= 0) {
            int filled = (int) (WIDTH * done / total);
            String bar = "#".repeat(filled) + "-".repeat(WIDTH - filled);
            // The cursor returns to column 0, so that an error message overwrites the bar.
            terminal.append("\033[K[" + bar + "] " + 100 * done / total + "% " + stage + "\r")
                    .flush();
            nextDraw = System.nanoTime() + REDRAW_NANOS;
            drawn = true;
        }
    }
}
