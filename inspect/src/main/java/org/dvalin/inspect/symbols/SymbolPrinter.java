package org.dvalin.inspect.symbols;

import java.util.List;
import org.dvalin.formats.ControlCharacters;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.unwind.symbols.SourceFrame;

/**
 * Formats inline stacks as llvm-symbolizer does.
 *
 * @param addresses whether each stack starts with its address
 * @param pretty whether a frame takes one line instead of two
 * @param demangle whether names are demangled
 */
public record SymbolPrinter(boolean addresses, boolean pretty, boolean demangle) {
    private static final List<SourceFrame> UNKNOWN = List.of(new SourceFrame(FunctionName.UNKNOWN, null, 0, 0, false));

    /** Appends the frames of an address, and the empty line that ends them. */
    public void print(long address, List<SourceFrame> frames, StringBuilder out) {
        if (addresses) {
            out.append("0x").append(Long.toHexString(address)).append(pretty ? ": " : "\n");
        }
        for (SourceFrame frame : frames.isEmpty() ? UNKNOWN : frames) {
            String name =
                    demangle ? frame.function().signature() : frame.function().linkageName();
            out.append(ControlCharacters.replaceAll(name));
            out.append(pretty ? " at " : "\n")
                    .append(frame.file() == null ? "??" : ControlCharacters.replaceAll(frame.file()));
            out.append(':').append(Integer.toUnsignedLong(frame.line()));
            out.append(':').append(frame.column());
            out.append(pretty && frame.inlined() ? "\n (inlined by) " : "\n");
        }
        out.append('\n');
    }
}
