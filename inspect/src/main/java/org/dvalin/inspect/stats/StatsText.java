package org.dvalin.inspect.stats;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Formats {@link Stats} as tables with bars. Names are in the last column, since their length is unbounded. */
public final class StatsText {
    private static final int BAR_WIDTH = 20;
    /** Every depth up to this one has a row; beyond it, only its multiples do. */
    private static final int DEPTH_STEP = 8;

    private final List<String> lines = new ArrayList<>();
    private final int maxRows;

    private StatsText(int maxRows) {
        this.maxRows = maxRows;
    }

    /** Lists only the {@code maxRows} largest packages, classes and inlined methods. */
    public static List<String> formatLines(Stats stats, int maxRows) {
        StatsText text = new StatsText(maxRows);
        text.addLine("%s: %s of debug and unwind info", stats.file(), formatSize(stats.totalBytes()));
        text.addSizeTable("Sections", stats.sections(), Integer.MAX_VALUE);
        text.addSizeTable("Packages (entries, lines and lists)", stats.packages(), maxRows);
        text.addSizeTable("Classes", stats.classes(), maxRows);
        text.addDepthTable(stats);
        text.addHeading("Variables with a location");
        text.addVariableRow("functions", stats.ofFunctions());
        text.addVariableRow("inlined calls", stats.ofInlinedCalls());
        text.addInlinedTable(stats.inlined());
        return text.lines;
    }

    private void addSizeTable(String title, List<Stats.Size> sizes, int rowLimit) {
        addHeading(title);
        long total = sizes.stream().mapToLong(Stats.Size::bytes).sum();
        long remainingBytes = total;
        for (Stats.Size row : sizes.subList(0, Math.min(rowLimit, sizes.size()))) {
            String bar = formatBar(row.bytes(), sizes.get(0).bytes());
            addLine("%10s %6s  %s  %s", formatSize(row.bytes()), formatPercent(row.bytes(), total), bar, row.name());
            remainingBytes -= row.bytes();
        }
        if (sizes.size() > rowLimit) {
            addLine(
                    "%10s %6s  %s  %,d more",
                    formatSize(remainingBytes),
                    formatPercent(remainingBytes, total),
                    formatBar(0, 1),
                    sizes.size() - rowLimit);
        }
    }

    private void addDepthTable(Stats stats) {
        addHeading("Inline depth, and the estimated size with that limit");
        addLine("%10s %6s  %s  %7s %11s", "size", "", formatBar(0, 1), "depth", "scopes");
        long scopes = 0;
        int from = 0;
        for (Stats.Depth row : stats.depths()) {
            int depth = row.depth();
            scopes += row.scopes();
            if (depth <= DEPTH_STEP
                    || depth % DEPTH_STEP == 0
                    || depth == stats.depths().size() - 1) {
                addLine(
                        "%10s %6s  %s  %7s %,11d",
                        formatSize(row.bytesAtLimit()),
                        formatPercent(row.bytesAtLimit(), stats.totalBytes()),
                        formatBar(row.bytesAtLimit(), stats.totalBytes()),
                        from == depth ? String.valueOf(depth) : from + "-" + depth,
                        scopes);
                scopes = 0;
                from = depth + 1;
            }
        }
    }

    private void addVariableRow(String scopeKind, Stats.Variables variables) {
        addLine(
                "%,10d %6s  %s  of %,d in %s; %s by bytes of code",
                variables.located(),
                formatPercent(variables.located(), variables.declared()),
                formatBar(variables.located(), variables.declared()),
                variables.declared(),
                scopeKind,
                formatPercent(variables.locatedBytes(), variables.scopeBytes()));
    }

    private void addInlinedTable(List<Stats.Inlined> methods) {
        addHeading("Costliest inlined methods");
        addLine("%10s %6s  %s  %9s %9s", "size", "", formatBar(0, 1), "calls", "code");
        long total = methods.stream().mapToLong(Stats.Inlined::debugBytes).sum();
        for (Stats.Inlined row : methods.subList(0, Math.min(maxRows, methods.size()))) {
            addLine(
                    "%10s %6s  %s  %,9d %9s  %s",
                    formatSize(row.debugBytes()),
                    formatPercent(row.debugBytes(), total),
                    formatBar(row.debugBytes(), methods.get(0).debugBytes()),
                    row.calls(),
                    formatSize(row.codeBytes()),
                    elideParameters(row.name()));
        }
    }

    private static String elideParameters(String signature) {
        int open = signature.indexOf('(');
        return open > 0 && signature.length() - open > BAR_WIDTH ? signature.substring(0, open) + "(...)" : signature;
    }

    private void addHeading(String title) {
        lines.add("");
        lines.add(title);
    }

    private void addLine(String format, Object... values) {
        lines.add(String.format(Locale.ROOT, format, values));
    }

    private static String formatBar(long part, long whole) {
        int filled = (int) Math.max(0, Math.min(BAR_WIDTH, Math.round((double) BAR_WIDTH * part / Math.max(1, whole))));
        return "#".repeat(filled) + " ".repeat(BAR_WIDTH - filled);
    }

    private static String formatPercent(long part, long whole) {
        return String.format(Locale.ROOT, "%.1f%%", 100.0 * part / Math.max(1, whole));
    }

    private static String formatSize(long bytes) {
        return bytes < 1000
                ? bytes + " B"
                : String.format(Locale.ROOT, bytes < 1e6 ? "%.1f kB" : "%,.1f MB", bytes / (bytes < 1e6 ? 1e3 : 1e6));
    }
}
