package org.dvalin.maven;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.maven.FakeMaven.createRewrite;
import static org.dvalin.maven.FakeMaven.writeImage;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.UnitLayout;
import org.dvalin.rewriter.Compression;
import org.dvalin.rewriter.Packaging;
import org.dvalin.rewriter.Rewriter;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RewriteMojoTest {
    private static final Rewriter REWRITER = Rewriter.withDefaults();

    @TempDir
    Path directory;

    private FakeMaven maven;

    @BeforeEach
    void createMaven() {
        maven = new FakeMaven(directory);
    }

    private Path createExpectedImage(String name, Rewriter rewriter) throws IOException {
        Path expected = writeImage(Files.createTempDirectory(directory, "").resolve(name));
        rewriter.rewriteInPlace(expected);
        return expected;
    }

    private void assertRewritten(String path) throws IOException {
        Path image = directory.resolve(path);
        Path expected = createExpectedImage(image.getFileName().toString(), REWRITER);
        assertThat(Files.mismatch(expected, writeImage(directory.resolve("input"))))
                .isNotNegative();
        assertThat(image).hasSameBinaryContentAs(expected);
    }

    @Test
    void rewritesAfterAnEarlierBuild() throws Exception {
        maven.runPlan(maven.createBuild("", "target/shop"), createRewrite());
        assertRewritten("target/shop");
    }

    @Test
    void defersPastALaterBuildOnACleanTree() throws Exception {
        maven.runPlan(createRewrite(), maven.createBuild("", "target/shop"));
        assertRewritten("target/shop");
    }

    @Test
    void rewritesOnceAfterTheLastBuildOfAForkedLifecycle() throws Exception {
        MojoExecution forked = maven.createBuild("", "target/shop");
        maven.runPlan(createRewrite(), maven.createBuild("", "target/shop", forked, createRewrite()));

        assertRewritten("target/shop");
        assertThat(maven.log)
                .hasSize(7)
                .startsWith("Deferring", "rewrite", "compile-no-fork", "Deferring", "rewrite", "compile");
    }

    @Test
    void aDeferredFailureFailsTheBuild() {
        assertThatThrownBy(() -> maven.runPlan(maven.createBuild("", null, createRewrite())))
                .hasMessageContaining(directory.resolve("target/shop") + ": no such image");
    }

    @Test
    void rewritesTheImageOfEachExecution() throws Exception {
        maven.session.getUserProperties().setProperty("imageName", "by-property");
        maven.runPlan(
                maven.createBuild("", "target/by-property"),
                maven.createBuild("<imageName>cart</imageName><outputDirectory>out</outputDirectory>", "out/cart"),
                createRewrite());
        assertRewritten("target/by-property");
        assertRewritten("out/cart");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Linux      | <imageName>${project.artifactId}-app</imageName>  | target/shop-app
            Linux      | <sharedLibrary>true</sharedLibrary>               | target/shop.so
            Linux      | <buildArgs><arg>--shared</arg></buildArgs>        | target/shop.so
            Linux      | <buildArgs><arg>-o /opt/my cart</arg></buildArgs> | /opt/my cart
            Linux      | <buildArgs>-Ob,-H:Name=/opt/cart</buildArgs>      | /opt/cart
            Mac OS X   | <sharedLibrary>true</sharedLibrary>               | target/shop.dylib
            Windows 11 | <sharedLibrary>true</sharedLibrary>               | target/shop.dll
            Windows 11 | <sharedLibrary>false</sharedLibrary>              | target/shop.exe
            """)
    void derivesTheImagePath(String osName, String configuration, String expected) throws Exception {
        MojoExecution build = maven.createBuild(configuration, null);
        var evaluator = new PluginParameterExpressionEvaluator(maven.session, build);
        assertThat(NativeBuild.of(build.getConfiguration(), evaluator, "jar", osName))
                .isEqualTo(new NativeBuild(directory.resolve(expected), false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"skip", "dryRun", "skipNativeBuildForPom"})
    void isSkippedWithTheBuild(String parameter) throws Exception {
        maven.project.setPackaging("pom");
        String configuration = "<%s>true</%s>".formatted(parameter, parameter);
        maven.runPlan(maven.createBuild(configuration, null, createRewrite()));
        assertThat(maven.log).containsExactly("Skipping", "rewrite", "compile");
    }

    @Test
    void skipNativeBuildForPomDoesNotApplyToAJar() throws Exception {
        maven.session.getUserProperties().setProperty("skipNativeBuildForPom", "true");
        maven.runPlan(maven.createBuild("", "target/shop", createRewrite()));
        assertRewritten("target/shop");
    }

    @Test
    void aRunWithoutABuildUsesTheDeclaredSettings() throws Exception {
        maven.declareBuild(maven.createBuild("<imageName>cart</imageName>", null));
        maven.runPlan(createRewrite());
        assertThat(maven.log).containsExactly("Skipping", "rewrite");

        writeImage(directory.resolve("target/cart"));
        maven.runPlan(createRewrite());
        assertRewritten("target/cart");
    }

    @Test
    void withoutNativeMavenPluginTheImageMustExist() throws Exception {
        assertThatThrownBy(() -> maven.runPlan(createRewrite()))
                .isInstanceOf(MojoFailureException.class)
                .hasMessageContaining("no such image");

        writeImage(directory.resolve("target/shop"));
        maven.runPlan(createRewrite());
        assertRewritten("target/shop");
    }

    @Test
    void imageAndOutputOverrideThePaths() throws Exception {
        File image = writeImage(directory.resolve("shop-runner")).toFile();
        Consumer<RewriteMojo> configuration = mojo -> {
            mojo.image = image;
            mojo.output = directory.resolve("copy").toFile();
        };
        maven.runPlan(configuration, createRewrite());
        assertRewritten("copy");
        assertThat(image)
                .hasSameBinaryContentAs(writeImage(directory.resolve("input")).toFile());

        assertThatThrownBy(() ->
                        maven.runPlan(configuration.andThen(m -> m.classPath = List.of(m.output)), createRewrite()))
                .hasMessageContaining("<output> is an entry of <classPath>");
    }

    static Stream<Arguments> listParameters() {
        Emitter emitter = Emitter.withDefaults();
        return Stream.of(
                createCase("maxInlineDepth", m -> m.maxInlineDepth = 0, REWRITER.emitter(emitter.maxInlineDepth(0))),
                createCase("units", m -> m.units = "single", REWRITER.emitter(emitter.units(UnitLayout.SINGLE))),
                createCase("linesOnly", m -> m.linesOnly = true, REWRITER.emitter(emitter.linesOnly())),
                createCase(
                        "prefixMap",
                        m -> m.prefixMap = List.of("shop=/src/a=b"),
                        REWRITER.emitter(emitter.prefixMap("shop", "/src/a=b"))),
                createCase("splitDebug", m -> m.splitDebug = true, REWRITER.packaging(Packaging.SPLIT)),
                createCase("compress", m -> m.compress = "zlib", REWRITER.compression(Compression.ZLIB)),
                createCase("keepBuildId", m -> m.keepBuildId = true, REWRITER.keepBuildId(true)),
                createCase(
                        "symbols",
                        m -> {
                            m.symbols = true;
                            m.splitDebug = true;
                        },
                        REWRITER.symbols(true).packaging(Packaging.SPLIT)),
                createCase("ehFrame", m -> m.ehFrame = false, REWRITER.ehFrame(false)));
    }

    private static Arguments createCase(String name, Consumer<RewriteMojo> configuration, Rewriter expected) {
        return argumentSet(name, configuration, expected);
    }

    @ParameterizedTest
    @MethodSource("listParameters")
    void aParameterSetsItsOption(Consumer<RewriteMojo> configuration, Rewriter rewriter) throws Exception {
        maven.runPlan(configuration, maven.createBuild("", "target/shop"), createRewrite());

        Path expected = createExpectedImage("shop", rewriter);
        assertThat(Files.mismatch(expected, createExpectedImage("shop", REWRITER)))
                .isNotNegative();
        assertThat(directory.resolve("target/shop")).hasSameBinaryContentAs(expected);
    }

    @Test
    void inlineSitesMustBeFlatOrNested() {
        assertThatThrownBy(() -> maven.runPlan(
                        m -> m.inlineSites = "deep", maven.createBuild("", "target/shop"), createRewrite()))
                .hasMessageContaining("<inlineSites> must be flat or nested, not 'deep'");
    }

    @Test
    void theClassPathIsRead() {
        File missing = directory.resolve("missing.jar").toFile();
        assertThatThrownBy(() -> maven.runPlan(
                        mojo -> mojo.classPath = List.of(missing),
                        maven.createBuild("", "target/shop"),
                        createRewrite()))
                .hasMessageContaining("missing.jar");
    }

    @Test
    void anInvalidParameterFailsBeforeTheBuild() {
        assertRejected(mojo -> mojo.compress = "xz", "<compress> must be none, zlib or zstd, not 'xz'");
        assertRejected(mojo -> mojo.units = "file", "<units> must be class or single, not 'file'");
        assertRejected(mojo -> mojo.prefixMap = List.of("src"), "<prefixMap> must be OLD=NEW, not 'src'");
        assertRejected(mojo -> mojo.threads = 0, "thread");
        assertRejected(mojo -> mojo.output = new File("copy"), "<output> needs <image>");
    }

    private void assertRejected(Consumer<RewriteMojo> configuration, String message) {
        FakeMaven run = new FakeMaven(directory);
        assertThatThrownBy(() -> run.runPlan(
                        configuration,
                        createRewrite(),
                        run.createBuild("", "target/shop"),
                        run.createBuild("<imageName>cart</imageName>", "target/cart")))
                .isInstanceOf(MojoFailureException.class)
                .hasMessageContaining(message);
        assertThat(run.log).isEmpty();
    }
}
