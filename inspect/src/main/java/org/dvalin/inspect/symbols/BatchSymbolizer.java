package org.dvalin.inspect.symbols;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.model.work.Workers;
import org.dvalin.unwind.symbols.Symbolizer;
import org.jspecify.annotations.Nullable;

/**
 * Symbolizes addresses, one per line. Available input is processed in parallel and flushed in order before blocking for
 * more, so the same loop serves a large file and an interactive pipe.
 */
public final class BatchSymbolizer {
    private static final int LINES_PER_TASK = 256;
    private static final int TASKS_PER_FLUSH = 256;
    private static final int MAX_QUOTE_LENGTH = 40;

    private final Symbolizer symbolizer;
    private final SymbolPrinter printer;
    private final Workers workers;

    public BatchSymbolizer(Symbolizer symbolizer, SymbolPrinter printer, Workers workers) {
        this.symbolizer = symbolizer;
        this.printer = printer;
        this.workers = workers;
    }

    /**
     * Parses an address: hexadecimal after {@code 0x}, otherwise decimal, as in llvm-symbolizer.
     *
     * @throws IllegalArgumentException if it is neither, or has leading zeros, which suggest hexadecimal
     */
    public static long parseAddress(String text) {
        boolean hex = text.startsWith("0x") || text.startsWith("0X");
        try {
            if (hex || text.length() == 1 || !text.startsWith("0")) {
                return Long.parseUnsignedLong(text, hex ? 2 : 0, text.length(), hex ? 16 : 10);
            }
        } catch (NumberFormatException e) {
            // The message below is more informative than the JDK's.
        }
        if (text.indexOf(0) >= 0) {
            throw new IllegalArgumentException("not UTF-8 text");
        }
        String quoted = text.length() > MAX_QUOTE_LENGTH ? text.substring(0, MAX_QUOTE_LENGTH) + "..." : text;
        throw new IllegalArgumentException(
                "'" + quoted + "' is not an address; write hexadecimal with 0x, as in 0x4f2a0");
    }

    /**
     * Runs until the input ends or the output is closed. Blank lines are skipped. An invalid line is reported to {@code
     * errorHandler} and printed as unknown, which keeps the other end of a pipe synchronized.
     */
    public void symbolizeAll(BufferedReader in, PrintWriter out, Consumer<String> errorHandler) throws IOException {
        List<@Nullable Long> pending = new ArrayList<>();
        long lineNumber = 0;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String text = line.replace("\uFEFF", "").strip();
            lineNumber++;
            try {
                if (!text.isEmpty()) {
                    pending.add(parseAddress(text));
                }
            } catch (IllegalArgumentException e) {
                errorHandler.accept("line " + lineNumber + ": " + e.getMessage());
                pending.add(null);
            }
            if (pending.size() == LINES_PER_TASK * TASKS_PER_FLUSH || !in.ready()) {
                symbolizeAll(pending, out);
                pending.clear();
                if (out.checkError()) {
                    return;
                }
            }
        }
        symbolizeAll(pending, out);
    }

    /** Symbolizes a list of addresses, in which null represents an invalid line. */
    public void symbolizeAll(List<? extends @Nullable Long> addresses, PrintWriter out) throws IOException {
        if (addresses.size() <= LINES_PER_TASK) {
            out.write(formatBatch(addresses, new StringBuilder()));
            return;
        }
        List<List<? extends @Nullable Long>> tasks = new ArrayList<>();
        for (int from = 0; from < addresses.size(); from += LINES_PER_TASK) {
            tasks.add(addresses.subList(from, Math.min(addresses.size(), from + LINES_PER_TASK)));
        }
        workers.<List<? extends @Nullable Long>, String>stream(
                "symbolizing",
                tasks,
                () -> {
                    StringBuilder text = new StringBuilder();
                    return task -> formatBatch(task, text);
                },
                out::write);
    }

    private String formatBatch(List<? extends @Nullable Long> addresses, StringBuilder text) {
        text.setLength(0);
        for (Long address : addresses) {
            printer.print(
                    address == null ? 0 : address, address == null ? List.of() : symbolizer.frames(address), text);
        }
        return text.toString();
    }
}
