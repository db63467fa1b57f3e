package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Project;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When the Native Image feature activates. The builder stops during its set-up, after it has registered features. */
class FeatureActivationTest {
    private static final String UNSUPPORTED_VERSION = "-J-Dorg.graalvm.version=23.1.8";
    private static String featureJar;

    @TempDir
    Path directory;

    @BeforeAll
    static void buildFeature() {
        featureJar = Tool.of(Project.resolvePath("gdb-tests/native-image/build-feature"))
                .timeout(Installation.BUILD_TIMEOUT)
                .runForOutput()
                .strip();
    }

    private String runSetup(String... options) {
        return Tool.of(
                        Project.resolvePath("gdb-tests/native-image/build-image"),
                        List.of(directory, "app", "Hello", HELLO.getImage().resolveSibling("classes")),
                        List.of("--feature", featureJar, "-J-XX:TieredStopAtLevel=1"),
                        List.of("-H:+ExitAfterQueryCodeGeneration", "-H:QueryCodeDir=" + directory),
                        options)
                .mergingErrors()
                .timeout(Installation.BUILD_TIMEOUT)
                .run()
                .out();
    }

    /** The check and its error both call the builder's internals, which are not exported to a named module. */
    @Test
    void rejectsAnUnsupportedVersionFromTheModulePath() {
        assertThat(runSetup(UNSUPPORTED_VERSION, "--module-path", featureJar))
                .contains("does not support GraalVM 23.1.8", "dvalin rewrite");
        assertThat(directory).isDirectoryNotContaining("glob:**.c");
    }

    @Test
    void doesNothingWithoutDebugInfoOnAnUnsupportedVersion() {
        assertThat(runSetup(UNSUPPORTED_VERSION, "-H:GenerateDebugInfo=0")).doesNotContain("does not support");
        assertThat(directory).isDirectoryContaining("glob:**.c");
    }
}
