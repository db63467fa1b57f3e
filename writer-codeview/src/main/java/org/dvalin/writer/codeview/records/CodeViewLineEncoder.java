package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;

/**
 * Writes a procedure's line table ({@code DEBUG_S_LINES}). Each run of rows in one file gets its own subsection,
 * because LLVM assigns wrong addresses to rows when a subsection has several files.
 */
final class CodeViewLineEncoder {
    /** Line numbers have 24 bits, and 0xf00f00 and 0xfeefee are reserved as stepping hints. */
    private static final int MAX_LINE = 0xf00f00 - 1;

    private static final int STATEMENT = 1 << 31;
    private static final int BLOCK_HEADER = 12;
    private static final int ROW_SIZE = 8;
    private static final int NO_FILE = -1;

    private final RecordSink out;
    private CodeViewAddress procedure = new CodeViewAddress(null, 0, 0);
    private int file = NO_FILE;
    private int runStart;
    private int subsection;
    private int block;

    CodeViewLineEncoder(RecordSink out) {
        this.out = out;
    }

    static int requireValidLine(int line, Method method) {
        if (line > MAX_LINE) {
            throw new ModelException(method, "line " + line + " is past CodeView's limit of " + MAX_LINE);
        }
        return line;
    }

    void begin(CodeViewAddress start) {
        procedure = start;
    }

    void add(int offset, int fileId, int line, boolean statement) {
        if (fileId != file) {
            end(offset);
            file = fileId;
            runStart = offset;
            subsection = out.beginSubsection(DEBUG_S_LINES);
            // The header's flags (none) and code size; then the block's file, row count and size.
            block = out.writeAddress(procedure, offset).u16(0).u32(0).size();
            out.bytes().u32(fileId).u64(0);
        }
        out.bytes().u32(offset - runStart).u32(statement ? line | STATEMENT : line);
    }

    void end(int offset) {
        if (file != NO_FILE) {
            ByteSink bytes = out.bytes();
            bytes.setU32(block - 4, offset - runStart);
            bytes.setU32(block + 4, (bytes.size() - block - BLOCK_HEADER) / ROW_SIZE);
            bytes.setU32(block + 8, bytes.size() - block);
            bytes.endLength(subsection);
            file = NO_FILE;
        }
    }
}
