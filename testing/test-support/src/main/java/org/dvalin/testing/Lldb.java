package org.dvalin.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Scripted sessions of lldb 19. */
public final class Lldb {
    private Lldb() {}

    /** Runs commands on a file. One that fails ends the session, which is an error. */
    public static Transcript run(Path file, String... commands) {
        return run(List.of(file), commands);
    }

    /** Runs commands in an lldb that is started with these arguments, such as an image and its core. */
    public static Transcript run(List<?> arguments, String... commands) {
        List<String> script = new ArrayList<>();
        for (String command : commands) {
            script.addAll(List.of("-o", command));
        }
        String output = Tool.of("lldb-19", "--no-lldbinit", "--batch", script, arguments)
                .mergingErrors()
                .runForOutput();
        // lldb echoes each command after its prompt, which delimits the command's output.
        StringBuilder marked = new StringBuilder();
        int position = 0;
        for (String command : commands) {
            String echo = "(lldb) " + command + "\n";
            int echoIndex = output.indexOf(echo, position);
            if (echoIndex >= 0) {
                marked.append(output, position, echoIndex).append(Transcript.SEPARATOR);
                position = echoIndex + echo.length();
            }
        }
        return new Transcript(List.of(commands), marked + output.substring(position));
    }
}
