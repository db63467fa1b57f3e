package org.dvalin.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;

/**
 * Escapes DEL and the C1 control characters in JSON text. JSON permits them unescaped, but a terminal interprets U+009B
 * as the start of an escape sequence. They can only occur inside strings, so the values do not change.
 */
final class JsonEscapingWriter extends Writer {
    private final Writer out;

    JsonEscapingWriter(Writer out) {
        this.out = out;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        int start = offset;
        for (int i = offset; i < offset + length; i++) {
            if (text[i] >= 0x7f && Character.isISOControl(text[i])) {
                out.write(text, start, i - start);
                out.write("\\u" + HexFormat.of().toHexDigits(text[i]));
                start = i + 1;
            }
        }
        out.write(text, start, offset + length - start);
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
