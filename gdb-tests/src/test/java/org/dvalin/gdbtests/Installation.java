package org.dvalin.gdbtests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** A fresh clone of the last commit, built once per run: its unpacked archive, and its artifacts in a repository. */
final class Installation {
    /** Includes the time for downloads and for an image build. */
    static final Duration BUILD_TIMEOUT = Duration.ofMinutes(20);

    /** The optimizing compiler costs a short build more than it saves. */
    static final String JVM_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private static Installation instance;

    final Path checkout = TempFiles.createPath("clone");
    final Path home = TempFiles.createDirectory();
    private final Path repository = TempFiles.createDirectory();

    private Installation() throws IOException {
        Tool.of("git", "clone", "-q", "--depth=1", "file://" + Project.resolvePath(""), checkout)
                .runForOutput();
        Tool.of(checkout.resolve("dvalin"), "--version")
                .env("MAVEN_OPTS", JVM_OPTIONS)
                .env("DVALIN_JAVA_OPTS", "-Xshare:off")
                .timeout(BUILD_TIMEOUT)
                .runForOutput();

        // The user's repository supplies third-party artifacts, and does not receive dvalin's.
        Path userRepository = Path.of(System.getProperty("user.home"), ".m2/repository");
        linkChildren(userRepository, repository, "org");
        linkChildren(userRepository.resolve("org"), Files.createDirectory(repository.resolve("org")), "dvalin");
        createMavenCommand(
                        checkout, "-q", "-Pdist", "-Dmaven.test.skip=true", "-pl", "cli,maven-plugin", "-am", "install")
                .runForOutput();
        Tool.of("tar", "-xf", checkout.resolve("cli/target/dvalin-0.1.0.tar.gz"), "--strip-components=1")
                .inDirectory(home)
                .runForOutput();
    }

    static synchronized Installation getInstance() {
        if (instance == null) {
            try {
                instance = new Installation();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return instance;
    }

    /** Maven, with the installed artifacts in its local repository and with the rig as GraalVM. */
    Tool createMavenCommand(Path directory, Object... arguments) {
        return Tool.of("mvn", "-B", "-Dmaven.repo.local=" + repository, arguments)
                .env("MAVEN_OPTS", JVM_OPTIONS)
                .env("GRAALVM_HOME", Project.resolvePath("gdb-tests/native-image"))
                .inDirectory(directory)
                .timeout(BUILD_TIMEOUT);
    }

    private static void linkChildren(Path source, Path target, String excludedName) throws IOException {
        try (Stream<Path> children = Files.list(source)) {
            for (Path child :
                    children.filter(path -> !path.endsWith(excludedName)).toList()) {
                Files.createSymbolicLink(target.resolve(child.getFileName()), child);
            }
        }
    }
}
