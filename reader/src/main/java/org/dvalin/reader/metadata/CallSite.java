package org.dvalin.reader.metadata;

import java.util.List;

/**
 * The inline stack that the runtime reports for one return address.
 *
 * @param returnOffset the offset of the return address in its method
 * @param frames innermost first; the last is that of the compiled method
 */
public record CallSite(int returnOffset, List<InlineFrame> frames) {
    /**
     * One method of an inline stack.
     *
     * @param line 0 if it is unknown
     * @param bytecodeIndex -1 if it is unknown
     */
    public record InlineFrame(SourceMethod method, int line, int bytecodeIndex) {}
}
