package org.dvalin.maven;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.UnitLayout;
import org.dvalin.formats.BadInputException;
import org.dvalin.rewriter.Compression;
import org.dvalin.rewriter.Packaging;
import org.dvalin.rewriter.RewriteSummary;
import org.dvalin.rewriter.Rewriter;
import org.dvalin.support.OutputFile;
import org.dvalin.writer.codeview.InlineSites;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the debug info of a native image. If {@code native-maven-plugin} builds an image later in the same run, the
 * rewrite is deferred until then.
 */
@Mojo(name = "rewrite", defaultPhase = LifecyclePhase.PACKAGE, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class RewriteMojo extends AbstractMojo {
    /** The image, or either file of a pair. By default, each image that {@code native-maven-plugin} builds. */
    @Parameter(property = "dvalin.image")
    @Nullable
    File image;

    /** The file to write. By default the image is replaced. */
    @Parameter(property = "dvalin.output")
    @Nullable
    File output;

    /** The maximum number of inlined frames at an address. By default all are kept. */
    @Parameter(property = "dvalin.maxInlineDepth")
    int maxInlineDepth = Emitter.UNLIMITED;

    /** True moves the debug info into a {@code .debug} file, and false into the binary. By default it is not moved. */
    @Parameter(property = "dvalin.splitDebug")
    @Nullable
    Boolean splitDebug;

    /** The compression of the debug sections: none, zlib or zstd. By default, the same as the input's. */
    @Parameter(property = "dvalin.compress")
    @Nullable
    String compress;

    /** Whether to add the methods' FDEs to a loadable {@code .eh_frame}. The default is true. */
    @Parameter(property = "dvalin.ehFrame")
    boolean ehFrame = true;

    /** Whether to keep the image's build id although its loaded bytes change. */
    @Parameter(property = "dvalin.keepBuildId")
    boolean keepBuildId;

    /** Whether to add the method symbols to a stripped binary too. */
    @Parameter(property = "dvalin.symbols")
    boolean symbols;

    /** The inline sites of a Windows image's PDB: flat, the default, or nested. */
    @Parameter(property = "dvalin.inlineSites")
    String inlineSites = "flat";

    /** Jars, directories or JDK homes that supply missing source paths, members and parameter names. */
    @Parameter(property = "dvalin.classPath")
    List<File> classPath = List.of();

    /** The compile units: class, the default, for one per class, or single. */
    @Parameter(property = "dvalin.units")
    String units = "class";

    /** Whether to omit layouts and variables. */
    @Parameter(property = "dvalin.linesOnly")
    boolean linesOnly;

    /** Mappings of source directories, each as {@code OLD=NEW}. The last match applies. */
    @Parameter(property = "dvalin.prefixMap")
    List<String> prefixMap = List.of();

    /** The number of threads. By default, one for each core. */
    @Parameter(property = "dvalin.threads")
    @Nullable
    Integer threads;

    /** Whether to skip the goal. By default it is skipped when the image's build is. */
    @Parameter(property = "dvalin.skip", defaultValue = "${skipNativeBuild}")
    @Nullable
    Boolean skip;

    @Parameter(defaultValue = "${session}", readonly = true)
    MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true)
    MavenProject project;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true)
    MojoExecution execution;

    private final LifecycleExecutor lifecycle;

    /**
     * Creates the goal.
     *
     * @param lifecycle Maven's component that calculates execution plans
     */
    @Inject
    public RewriteMojo(LifecycleExecutor lifecycle) {
        this.lifecycle = lifecycle;
    }

    @Override
    public void execute() throws MojoExecutionException, MojoFailureException {
        if (Boolean.TRUE.equals(skip)) {
            getLog().info("Skipping the rewrite");
            return;
        }
        @SuppressWarnings("unchecked")
        Map<String, Integer> runCounts = getPluginContext();
        int runIndex = runCounts.merge(BuildPlanner.getExecutionKey(execution), 1, Integer::sum) - 1;
        executePlan(new BuildPlanner(lifecycle, session).createPlan(execution, runIndex));
    }

    private void executePlan(BuildPlan plan) throws MojoFailureException {
        if (isSkipped(plan)) {
            getLog().info("Skipping the rewrite, because native-maven-plugin builds no image");
            return;
        }
        // Invalid parameters fail before the image's build, which takes minutes.
        Rewriter rewriter = createRewriter();
        List<Path> images = selectImages(plan);
        if (!plan.hasPendingImage()) {
            rewriteImages(rewriter, images);
            return;
        }
        getLog().info("Deferring the rewrite until native-maven-plugin has built the image");
        if (!plan.repeated()) {
            NativeBuildListener.runAfterBuilds(
                    session.getRequest(), project.getId(), plan.later().size(), () -> {
                        try {
                            rewriteImages(rewriter, images);
                        } catch (MojoFailureException e) {
                            throw new IllegalStateException("dvalin:rewrite failed: " + e.getMessage(), e);
                        }
                    });
        }
    }

    private boolean isSkipped(BuildPlan plan) {
        if (plan.skipsAllBuilds()) {
            return skip == null || image == null;
        }
        // A profile for native:compile is also active in runs that build no image, such as `mvn -Pnative package`.
        return image == null
                && execution.getSource() == MojoExecution.Source.LIFECYCLE
                && !plan.declared().isEmpty()
                && plan.getImages().stream().noneMatch(Files::exists);
    }

    private List<Path> selectImages(BuildPlan plan) throws MojoFailureException {
        if (image != null) {
            return List.of(image.toPath());
        }
        List<Path> images = plan.getImages();
        if (images.size() > 1 && output != null) {
            throw new MojoFailureException("<output> needs <image> to select one of " + images);
        }
        return images.isEmpty() ? List.of(Path.of(project.getBuild().getDirectory(), project.getArtifactId())) : images;
    }

    private void rewriteImages(Rewriter rewriter, List<Path> images) throws MojoFailureException {
        for (Path input : images) {
            if (!Files.isRegularFile(input)) {
                throw new MojoFailureException(input + ": no such image. Build it first, or name it with <image>.");
            }
            try {
                requireOutputOutsideClassPath();
                RewriteSummary summary =
                        output == null ? rewriter.rewriteInPlace(input) : rewriter.rewrite(input, output.toPath());
                getLog().info(summary.toString());
            } catch (BadInputException | IOException | UncheckedIOException e) {
                throw new MojoFailureException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    private void requireOutputOutsideClassPath() throws IOException {
        for (File entry : classPath) {
            if (output != null && OutputFile.replaces(output.toPath(), entry.toPath())) {
                throw new BadInputException(output.toPath(), "<output> is an entry of <classPath>");
            }
        }
    }

    private Rewriter createRewriter() throws MojoFailureException {
        try {
            return Rewriter.withDefaults()
                    .emitter(createEmitter())
                    .packaging(
                            splitDebug == null ? Packaging.AS_INPUT : splitDebug ? Packaging.SPLIT : Packaging.JOINED)
                    .compression(
                            compress == null
                                    ? Compression.AS_INPUT
                                    : parseEnum(Compression.class, "compress", compress, "none, zlib or zstd"))
                    .ehFrame(ehFrame)
                    .keepBuildId(keepBuildId)
                    .symbols(symbols)
                    .inlineSites(parseEnum(InlineSites.class, "inlineSites", inlineSites, "flat or nested"))
                    .classPath(classPath.stream().map(File::toPath).toList());
        } catch (IllegalArgumentException e) {
            throw new MojoFailureException(String.valueOf(e.getMessage()), e);
        }
    }

    private Emitter createEmitter() throws MojoFailureException {
        Emitter emitter = Emitter.withDefaults()
                .maxInlineDepth(maxInlineDepth)
                .units(parseEnum(UnitLayout.class, "units", units, "class or single"));
        for (String mapping : prefixMap) {
            String[] directories = mapping.split("=", 2);
            if (directories.length != 2) {
                throw new MojoFailureException("<prefixMap> must be OLD=NEW, not '" + mapping + "'");
            }
            emitter = emitter.prefixMap(directories[0], directories[1]);
        }
        emitter = linesOnly ? emitter.linesOnly() : emitter;
        return threads == null ? emitter : emitter.threads(threads);
    }

    private static <E extends Enum<E>> E parseEnum(Class<E> type, String parameter, String value, String expected)
            throws MojoFailureException {
        try {
            return Enum.valueOf(type, value.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new MojoFailureException("<" + parameter + "> must be " + expected + ", not '" + value + "'", e);
        }
    }
}
