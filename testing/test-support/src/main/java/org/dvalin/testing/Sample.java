package org.dvalin.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The real GraalVM images of {@code gdb-tests/native-image}. Each is built on first use and cached between runs, so
 * treat every path from here as read-only. Tests use the small ones, and benchmarks the large.
 */
public enum Sample {
    HELLO("hello"),
    HELLO_FP("hello-fp"),
    HELLO_FULL("hello-full"),
    HELLO_FULL_AARCH64("hello-full-aarch64"),
    HELLO_VALUES("hello-values"),
    ORACLE("oracle"),
    ORACLE_O0("oracle-O0"),
    ORACLE_FULL("oracle-full"),
    BIG_FULL("big-full"),
    OTHER_FULL("other-full"),
    TWINS_21("twins-21"),
    TWINS_24("twins-24"),
    TWINS_O3("twins-O3"),
    TWINS_OS_SHARED("twins-Os-shared");

    private static final Map<List<String>, Path> BUILD_CACHE = new HashMap<>();
    private static final Map<List<String>, Path> REWRITE_CACHE = new HashMap<>();

    private final String fileName;

    Sample(String fileName) {
        this.fileName = fileName;
    }

    /** The linked image, with GraalVM's own debug info inside. */
    public Path getImage() {
        return build(fileName);
    }

    /**
     * Returns the executable that runs {@code image}: the image itself or, for a library, its host copied into the same
     * directory.
     */
    public Path getExecutable(Path image) {
        if (this != TWINS_OS_SHARED) {
            return image;
        }
        Path host = image.resolveSibling(fileName);
        if (!Files.exists(host)) {
            Tool.of("cp", getImage().resolveSibling(fileName), host).runForOutput();
        }
        return host;
    }

    /** The image built again, with debug info from the Native Image feature. */
    public Path getFeatureImage() {
        return build(fileName, "--dvalin");
    }

    private static Path build(String... arguments) {
        synchronized (BUILD_CACHE) {
            return BUILD_CACHE.computeIfAbsent(List.of(arguments), key -> {
                Tool build = Tool.of(Project.resolvePath("gdb-tests/native-image/build-sample"), key);
                return Path.of(
                        build.timeout(Duration.ofMinutes(30)).runForOutput().strip());
            });
        }
    }

    /** GraalVM's object file, before the link. */
    public Path getObjectFile() {
        return getImage().resolveSibling(fileName + ".o");
    }

    /** The sources that GraalVM gathered. */
    public Path getSourceDirectory() {
        return getImage().resolveSibling("sources");
    }

    /** The image after {@code dvalin rewrite} with these options, made once in a run. */
    public Path getRewrittenImage(String... options) {
        synchronized (REWRITE_CACHE) {
            return REWRITE_CACHE.computeIfAbsent(
                    Tool.flatten(fileName, options), key -> Dvalin.rewrite(getImage(), List.of(options)));
        }
    }

    /**
     * Creates the default layout of {@code native-image -g} in {@code directory}: a stripped {@code app} and {@code
     * app.debug}. Returns {@code app}.
     */
    public Path splitInto(Path directory) {
        Path app = directory.resolve("app");
        Path debug = directory.resolve("app.debug");
        Tool.of("objcopy", "--only-keep-debug", getImage(), debug).runForOutput();
        Tool.of("objcopy", "--strip-debug", "-x", "--add-gnu-debuglink=" + debug, getImage(), app)
                .runForOutput();
        return app;
    }

    /** Links an object that holds a sample's code, with more objects or options for gcc. */
    public static Path link(Path object, Path output, Object... gccArguments) {
        Tool.of(Project.resolvePath("gdb-tests/native-image/build-image"), "--link", object, output, gccArguments)
                .runForOutput();
        return output;
    }

    @Override
    public String toString() {
        return fileName;
    }
}
