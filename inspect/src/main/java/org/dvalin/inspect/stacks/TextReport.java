package org.dvalin.inspect.stacks;

import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import org.dvalin.formats.ControlCharacters;
import org.dvalin.unwind.stacks.Frame;
import org.dvalin.unwind.stacks.Stack;
import org.dvalin.unwind.symbols.SourceFrame;

/** Streams stacks as text: one line for the thread, one per frame, and one for the reason that the walk ended. */
public final class TextReport {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int MAX_CACHED_LINES = 1 << 18;

    private final Writer out;
    private final StringBuilder text = new StringBuilder();
    private final IdentityHashMap<Frame, String> lineCache = new IdentityHashMap<>();

    public TextReport(Writer out) {
        this.out = out;
    }

    public void add(Stack stack) throws IOException {
        text.setLength(0);
        text.append("thread ").append(stack.threadId());
        if (!stack.threadName().isEmpty()) {
            text.append(" \"")
                    .append(ControlCharacters.replaceAll(stack.threadName()))
                    .append('"');
        }
        if (stack.time() >= 0) {
            String micros = Long.toString(NANOS_PER_SECOND + stack.time() % NANOS_PER_SECOND)
                    .substring(1, 7);
            text.append(" at ")
                    .append(stack.time() / NANOS_PER_SECOND)
                    .append('.')
                    .append(micros);
        }
        text.append(stack.event().isEmpty() ? "" : ": " + ControlCharacters.replaceAll(stack.event()))
                .append('\n');
        if (lineCache.size() > MAX_CACHED_LINES) {
            lineCache.clear();
        }
        int number = 0;
        for (Frame frame : stack.frames()) {
            text.append("  #").append(number).append(number++ < 10 ? "  " : " ");
            text.append(lineCache.computeIfAbsent(frame, TextReport::formatFrame));
        }
        out.write(text.append("  end: ").append(stack.end()).append("\n\n").toString());
    }

    private static String formatFrame(Frame frame) {
        StringBuilder line = new StringBuilder("0x").append(HexFormat.of().toHexDigits(frame.address()));
        SourceFrame source = frame.source();
        line.append(' ').append(source == null ? "??" : frame.name());
        if (source != null && source.file() != null && source.line() != 0) {
            line.append(" at ").append(source.file()).append(':').append(Integer.toUnsignedLong(source.line()));
        }
        if (frame.isInlined()) {
            line.append(" (inlined)");
        } else {
            line.append(" (").append(frame.binary());
            line.append(
                    frame.offset() == frame.address() && frame.binary().startsWith("[")
                            ? ""
                            : "+0x" + Long.toHexString(frame.offset()));
            line.append(frame.guessed() ? ", found without tables)" : ")");
        }
        return ControlCharacters.replaceAll(line.toString()) + '\n';
    }
}
