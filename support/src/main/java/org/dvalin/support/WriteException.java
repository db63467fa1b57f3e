package org.dvalin.support;

import java.io.IOException;

/** A failed write to a channel whose file name is unknown. The message is only the cause. */
public final class WriteException extends IOException {
    private static final long serialVersionUID = 1;

    public WriteException(IOException cause) {
        super(cause.getMessage(), cause);
    }
}
