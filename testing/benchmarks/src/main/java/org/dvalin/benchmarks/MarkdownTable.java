package org.dvalin.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** A Markdown table with a caption. */
final class MarkdownTable {
    private final StringBuilder text = new StringBuilder();

    MarkdownTable(String caption, String... headings) {
        text.append(caption).append("\n\n");
        addRow((Object[]) headings);
        text.append("|---".repeat(headings.length)).append("|\n");
    }

    MarkdownTable addRow(Object... cells) {
        text.append(Arrays.stream(cells).map(Object::toString).collect(Collectors.joining(" | ", "| ", " |\n")));
        return this;
    }

    static String formatSeconds(double seconds) {
        return String.format(Locale.ROOT, "%.2f s", seconds);
    }

    static String formatMegabytes(long bytes) {
        return String.format(Locale.ROOT, bytes < 100e6 ? "%.1f MB" : "%,.0f MB", bytes / 1e6);
    }

    static String formatCount(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    /** Formats {@code baseline / measured}, such as "8.3x". */
    static String formatFactor(double baseline, double measured) {
        return String.format(Locale.ROOT, "%.1fx", baseline / measured);
    }

    /** Formats {@code measured / baseline}, such as "0.41". */
    static String formatRatio(double measured, double baseline) {
        return String.format(Locale.ROOT, "%.2f", measured / baseline);
    }

    static String formatRatio(long measured, long baseline) {
        return formatRatio((double) measured, (double) baseline);
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
