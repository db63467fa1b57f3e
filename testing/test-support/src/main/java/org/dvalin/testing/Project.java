package org.dvalin.testing;

import java.nio.file.Path;

/** Paths in the checkout. */
public final class Project {
    private static final Path ROOT =
            Path.of(System.getProperty("dvalin.root", "")).toAbsolutePath().normalize();

    private Project() {}

    /** Resolves {@code relative} against the root of the checkout. */
    public static Path resolvePath(String relative) {
        return ROOT.resolve(relative);
    }

    /** A file under {@code gdb-tests/src/test/resources}. */
    public static Path resolveResource(String relative) {
        return resolvePath("gdb-tests/src/test/resources").resolve(relative);
    }

    /** The home of the JDK 25 that builds the images. */
    public static Path findJdk25() {
        return Path.of(Tool.of(resolvePath("gdb-tests/native-image/find-jdk"))
                .runForOutput()
                .strip());
    }
}
