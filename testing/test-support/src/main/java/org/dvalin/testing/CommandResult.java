package org.dvalin.testing;

/** The exit status and output of a command. */
public record CommandResult(String command, int status, String out, String err) {
    private static final int MAX_MESSAGE_OUTPUT_LENGTH = 4000;

    /** Returns this result if the status is 0; otherwise throws with the command's output. */
    public CommandResult orThrow() {
        if (status != 0) {
            throw new IllegalStateException(toString());
        }
        return this;
    }

    @Override
    public String toString() {
        return command + "\nexited with " + status + "\n" + getTail(out) + getTail(err);
    }

    private static String getTail(String text) {
        return text.substring(Math.max(0, text.length() - MAX_MESSAGE_OUTPUT_LENGTH));
    }
}
