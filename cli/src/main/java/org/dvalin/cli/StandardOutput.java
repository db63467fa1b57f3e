package org.dvalin.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/**
 * Records a failed write, which a {@link PrintWriter} would suppress, so that truncated output never counts as success.
 */
final class StandardOutput extends FileOutputStream {
    private volatile @Nullable IOException writeError;

    StandardOutput() {
        super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
        try {
            super.write(bytes, start, length);
        } catch (IOException e) {
            writeError = e;
            throw e;
        }
    }

    /**
     * Returns the exit status of a command that returned {@code status}. A broken pipe, as with head, prints no
     * message.
     */
    int computeExitStatus(int status, PrintWriter err) {
        IOException error = writeError;
        if (error != null && !"Broken pipe".equals(error.getMessage())) {
            ErrorReporter.report(new IOException("standard output: cannot write: " + error.getMessage(), error), err);
        }
        return error == null ? status : Math.max(1, status);
    }
}
