package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the lines of {@code docs/installing.md} with Maven, Gradle and GraalVM's plugins for them. All tests build the
 * same classes with the same options, so the rig's {@code native-image} runs the builder only once.
 */
class BuildToolTest {
    private static final Installation INSTALLATION = Installation.getInstance();
    private static final String BOUND_BUILD = """
            <executions><execution>
              <goals><goal>compile-no-fork</goal></goals>
              <configuration><imageName>cart</imageName><outputDirectory>out</outputDirectory></configuration>
            </execution></executions>
            """;

    @TempDir
    Path project;

    @BeforeEach
    void createProject() throws IOException {
        Tool.of("cp", "-R", Project.resolveResource("install/shop") + "/.", project)
                .runForOutput();
        insertIntoPom("<!-- dvalin -->", readSnippet("xml"));
    }

    /** The first code block in this language. */
    private static String readSnippet(String language) throws IOException {
        String manual = Files.readString(Project.resolvePath("docs/installing.md"));
        int start = manual.indexOf('\n', manual.indexOf("```" + language));
        return manual.substring(start, manual.indexOf("```", start));
    }

    private void insertIntoPom(String marker, String text) throws IOException {
        Path pom = project.resolve("pom.xml");
        Files.writeString(pom, Files.readString(pom).replace(marker, text));
    }

    private CommandResult runMaven(Object... arguments) {
        return INSTALLATION.createMavenCommand(project, "-Pnative", arguments).run();
    }

    private void assertRewrittenAndDebuggable(String path) {
        Path image = project.resolve(path);
        assertThat(Tool.of("readelf", "-p", ".debug_str", image + ".debug")
                        .runForOutput()
                        .contains("]  dvalin (revision 2)\n"))
                .as("dvalin is the producer")
                .isTrue();
        assertThat(Gdb.SYSTEM
                        .createCommand(List.of(image), "break Main.java:5", "run a b", "backtrace 1", "print args->len")
                        .runForOutput())
                .containsPattern("#0 +shop.Main::main.* at shop/Main.java:5")
                .contains("$1 = 2");
    }

    @Test
    void nativeCompileRewritesImageInCleanAndIncrementalBuilds() {
        runMaven("native:compile").orThrow();
        assertRewrittenAndDebuggable("target/shop");

        String log = runMaven("package", "native:compile").orThrow().out();
        assertRewrittenAndDebuggable("target/shop");
        assertThat(log.substring(log.lastIndexOf("native-image: wrote"))).contains(" methods");
    }

    @Test
    void compileNoForkUsesExecutionConfiguration() throws IOException {
        insertIntoPom("<!-- executions -->", BOUND_BUILD);
        runMaven("package").orThrow();
        assertRewrittenAndDebuggable("out/cart");

        runMaven(
                        "dvalin:rewrite",
                        "-Ddvalin.output=joined",
                        "-Ddvalin.splitDebug=false",
                        "-Ddvalin.prefixMap=/=/a,/=/b")
                .orThrow();
        assertThat(Gdb.SYSTEM
                        .createCommand(List.of(project.resolve("joined")), "list Main.java:5", "info source")
                        .runForOutput())
                .contains("Compilation directory is /b/");
    }

    @Test
    void skipsRewriteWhenNoImageIsBuilt() {
        assertThat(runMaven("package").orThrow().out()).contains("Skipping the rewrite");
        assertThat(runMaven("native:compile", "-DnativeDryRun").orThrow().out()).contains("Skipping the rewrite");
    }

    @Test
    void deferredRewriteFailureFailsBuild() {
        CommandResult result = runMaven("native:compile", "-Ddvalin.image=pom.xml");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).contains("BUILD FAILURE", "dvalin:rewrite failed: " + project.resolve("pom.xml"));
    }

    @Test
    void goalHasParameterForEachRewriteOption() throws IOException {
        Map<String, String> renamed = Map.of("inPlace", "output", "joinDebug", "splitDebug", "noEhFrame", "ehFrame");
        List<String> expected = Pattern.compile("(?m)^ +(?:-\\w, )?--([a-z-]+)")
                .matcher(Dvalin.run("rewrite", "--help").out())
                .results()
                .map(option -> Pattern.compile("-(.)")
                        .matcher(option.group(1))
                        .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT)))
                .filter(name -> !List.of("help", "version").contains(name))
                .map(name -> "${dvalin." + renamed.getOrDefault(name, name) + "}")
                .toList();
        Path descriptor = INSTALLATION.checkout.resolve("maven-plugin/target/classes/META-INF/maven/plugin.xml");

        assertThat(expected).contains("${dvalin.maxInlineDepth}");
        assertThat(Files.readString(descriptor)).contains(expected);
    }

    @Test
    void gradleRewritesTheImageAndIsThenUpToDate() throws IOException {
        Files.writeString(project.resolve("build.gradle.kts"), readSnippet("kotlin"), StandardOpenOption.APPEND);
        Path cache = Path.of(System.getenv("HOME"), ".cache/dvalin");
        Tool gradle = Tool.of(
                        System.getenv().getOrDefault("DVALIN_GRADLE", cache + "/gradle/bin/gradle"),
                        List.of("--no-daemon", "--console=plain", "--configuration-cache"),
                        "-Dorg.gradle.jvmargs=" + Installation.JVM_OPTIONS,
                        "nativeCompile")
                .env("JAVA_OPTS", Installation.JVM_OPTIONS)
                .env("GRAALVM_HOME", Project.resolvePath("gdb-tests/native-image"))
                .env("PATH", INSTALLATION.home.resolve("bin") + ":" + System.getenv("PATH"))
                .inDirectory(project)
                .timeout(Installation.BUILD_TIMEOUT);

        assertThat(gradle.runForOutput()).contains("native-image: wrote");
        assertThat(gradle.runForOutput()).contains(":nativeCompile UP-TO-DATE");
        assertRewrittenAndDebuggable("build/native/nativeCompile/shop");
    }
}
