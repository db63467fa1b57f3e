package org.dvalin.testing.windows;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.testing.Tool;

/** Runs Windows programs. The Wine prefix is slow to create, so it is cached between runs. */
public final class Wine {
    private static final Path PREFIX = createPrefix();

    private Wine() {}

    private static Path createPrefix() {
        try {
            return Files.createDirectories(Path.of(System.getProperty("user.home"), ".cache", "dvalin", "wine"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Tool createCommand(Object... arguments) {
        // Without the overrides, Wine offers to download .NET and a browser engine.
        return Tool.of("wine", arguments)
                .env("WINEPREFIX", PREFIX)
                .env("WINEDEBUG", "-all")
                .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    }

    /** Returns the output of {@code program} with LF line endings. */
    public static String runForOutput(Path program) {
        return createCommand(program).runForOutput().replace("\r", "");
    }
}
