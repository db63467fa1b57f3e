package org.dvalin.maven;

import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.maven.execution.AbstractExecutionListener;
import org.apache.maven.execution.DefaultMavenExecutionRequest;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.lifecycle.MavenExecutionPlan;
import org.apache.maven.lifecycle.internal.ExecutionPlanItem;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.logging.SystemStreamLog;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.codehaus.plexus.util.xml.Xpp3DomBuilder;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.reader.model.ModelReader;
import org.dvalin.rewriter.Attachment;

/** Runs an execution plan for the project {@code shop}. A native build writes a tiny image. */
final class FakeMaven {
    private static final String NATIVE_DEFAULTS = """
            <configuration>
              <imageName default-value="${project.artifactId}">${imageName}</imageName>
              <outputDirectory default-value="${project.build.directory}">${outputDir}</outputDirectory>
              <sharedLibrary default-value="false">${sharedLibrary}</sharedLibrary>
              <skip default-value="false">${skipNativeBuild}</skip>
              <skipNativeBuildForPom default-value="false">${skipNativeBuildForPom}</skipNativeBuildForPom>
              <dryRun default-value="false">${nativeDryRun}</dryRun>
              <buildArgs>${buildArgs}</buildArgs>
            </configuration>
            """;

    final MavenProject project = new MavenProject();
    final MavenSession session;
    /** The goal's log messages and the names of the goals that succeeded, in order. */
    final List<String> log = new ArrayList<>();

    private final Map<MojoExecution, Path> imagePaths = new HashMap<>();
    private final Map<String, Object> pluginContext = new HashMap<>();
    private final Path directory;
    private List<MojoExecution> declaredBuilds = List.of();
    private LifecycleExecutor lifecycle;

    @SuppressWarnings("deprecation") // The constructors of MavenSession that need no container.
    FakeMaven(Path directory) {
        this.directory = directory;
        project.setGroupId("example");
        project.setArtifactId("shop");
        project.setVersion("1");
        project.setFile(directory.resolve("pom.xml").toFile());
        project.getBuild().setDirectory(directory.resolve("target").toString());
        DefaultMavenExecutionRequest request = new DefaultMavenExecutionRequest();
        request.setGoals(List.of("package"));
        request.setExecutionListener(new AbstractExecutionListener() {
            @Override
            public void mojoSucceeded(ExecutionEvent event) {
                log.add(event.getMojoExecution().getGoal());
            }
        });
        session = new MavenSession(null, request, null, project);
    }

    static MojoExecution createRewrite() {
        return new MojoExecution(createPlugin("org.dvalin:dvalin-maven-plugin"), "rewrite", "default");
    }

    /** A native build with these configuration elements, which writes {@code image} unless that is null. */
    MojoExecution createBuild(String configuration, String image, MojoExecution... forked) throws Exception {
        String goal = forked.length > 0 ? "compile" : "compile-no-fork";
        MojoExecution build = new MojoExecution(createPlugin(NativeBuild.PLUGIN_KEY), goal, "default-cli");
        build.setConfiguration(Xpp3Dom.mergeXpp3Dom(
                Xpp3DomBuilder.build(new StringReader("<configuration>" + configuration + "</configuration>")),
                Xpp3DomBuilder.build(new StringReader(NATIVE_DEFAULTS))));
        build.setForkedExecutions("example:shop:1", List.of(forked));
        if (image != null) {
            imagePaths.put(build, directory.resolve(image));
        }
        return build;
    }

    /** Adds native-maven-plugin to the POM, without binding it to a phase. */
    void declareBuild(MojoExecution build) {
        project.getBuild().addPlugin(build.getPlugin());
        declaredBuilds = List.of(build);
    }

    void runPlan(MojoExecution... plan) throws Exception {
        runPlan(mojo -> {}, plan);
    }

    void runPlan(Consumer<RewriteMojo> configuration, MojoExecution... plan) throws Exception {
        lifecycle = createProxy(LifecycleExecutor.class, (proxy, method, arguments) -> {
            boolean isSession = List.of((String[]) arguments[1]).equals(session.getGoals());
            List<MojoExecution> executions = isSession ? List.of(plan) : declaredBuilds;
            return new MavenExecutionPlan(ExecutionPlanItem.createExecutionPlanItems(project, executions), null);
        });
        runExecutions(List.of(plan), configuration);
    }

    private void runExecutions(List<MojoExecution> executions, Consumer<RewriteMojo> configuration) throws Exception {
        for (MojoExecution execution : executions) {
            for (List<MojoExecution> forked : execution.getForkedExecutions().values()) {
                runExecutions(forked, configuration);
            }
            if (execution.getGoal().equals("rewrite")) {
                RewriteMojo mojo = createMojo(execution);
                configuration.accept(mojo);
                mojo.execute();
            } else if (imagePaths.containsKey(execution)) {
                writeImage(imagePaths.get(execution));
            }
            ExecutionEvent event = createProxy(
                    ExecutionEvent.class,
                    (proxy, method, arguments) -> method.getName().equals("getProject") ? project : execution);
            session.getRequest().getExecutionListener().mojoSucceeded(event);
        }
    }

    private RewriteMojo createMojo(MojoExecution execution) {
        RewriteMojo mojo = new RewriteMojo(lifecycle);
        mojo.session = session;
        mojo.project = project;
        mojo.execution = execution;
        mojo.setPluginContext(pluginContext);
        mojo.setLog(new SystemStreamLog() {
            @Override
            public void info(CharSequence message) {
                log.add(message.toString().split("[ ,]", -1)[0]);
            }
        });
        return mojo;
    }

    /** Writes a copy of the JDK's launcher, with debug info for two methods and no {@code .eh_frame} of dvalin's. */
    static Path writeImage(Path image) throws IOException {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        ProgramBuilder program;
        long init;
        long fini;
        try (ElfFile binary = ElfFile.open(java)) {
            program = Program.builder(ModelReader.getTarget(binary));
            // No FDE of the launcher covers these sections.
            init = binary.findSection(".init").address();
            fini = binary.findSection(".fini").address();
        }
        ClassRef cart =
                program.defineClass("shop.Cart", c -> c.source("shop/Cart.java").field("count", Primitive.INT, 0));
        ClassRef item = program.defineClass("shop.Item", c -> c.source("shop/Item.java"));
        Method total = program.defineMethod(cart, "total", m -> m.line(1));
        Method price = program.defineMethod(item, "price", m -> m.line(5));
        program.code(
                total,
                Address.of(init),
                16,
                code -> code.line(4, code.inline(code.root(), price, 2), 6).line(8, code.root(), 3));
        program.code(
                price,
                Address.of(fini),
                8,
                code -> code.line(0, code.root(), 6).frame().outermost());
        Files.createDirectories(image.getParent());
        Emitter.withDefaults().emit(program.build(), Attachment.to(java, image).ehFrame(false));
        return image;
    }

    private static Plugin createPlugin(String key) {
        Plugin plugin = new Plugin();
        plugin.setGroupId(key.substring(0, key.indexOf(':')));
        plugin.setArtifactId(key.substring(key.indexOf(':') + 1));
        return plugin;
    }

    private static <T> T createProxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
