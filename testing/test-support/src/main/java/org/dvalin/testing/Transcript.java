package org.dvalin.testing;

import java.util.List;
import java.util.stream.IntStream;

/** What a debugger printed for each command, errors and the program's own output included. */
public final class Transcript {
    static final String SEPARATOR = "@@dvalin@@";

    private final List<String> commands;
    private final List<String> parts;

    Transcript(List<String> commands, String output) {
        this.commands = commands;
        this.parts = List.of(output.split(SEPARATOR, -1));
        if (parts.size() != commands.size() + 1) {
            throw new IllegalStateException("the debugger ended early:\n" + this);
        }
    }

    /** What was printed while the file loaded. */
    public String getStartupOutput() {
        return parts.get(0);
    }

    /** Returns the output of the first execution of {@code command}. */
    public String getOutput(String command) {
        return getOutputs(command).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("not among the commands: " + command));
    }

    /** Returns the output of each execution of {@code command}. */
    public List<String> getOutputs(String command) {
        return IntStream.range(0, commands.size())
                .filter(i -> commands.get(i).equals(command))
                .mapToObj(i -> parts.get(i + 1).strip())
                .toList();
    }

    /** All that was printed, without the commands. */
    public String getFullOutput() {
        return String.join("", parts);
    }

    /** The session as it would look on a terminal. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(getStartupOutput());
        for (int i = 1; i < parts.size(); i++) {
            text.append("> ").append(commands.get(i - 1)).append('\n').append(parts.get(i));
        }
        return text.toString();
    }
}
