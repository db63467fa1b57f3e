package org.dvalin.maven;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.maven.plugin.MojoExecution;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluator;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/**
 * What one execution of {@code native-maven-plugin} does, according to its configuration.
 *
 * @param image the file that it writes
 * @param skipped whether it writes nothing
 */
record NativeBuild(Path image, boolean skipped) {
    static final String PLUGIN_KEY = "org.graalvm.buildtools:native-maven-plugin";
    static final Set<String> GOALS = Set.of("compile", "compile-no-fork", "build");

    static boolean isNativeBuild(MojoExecution execution) {
        return PLUGIN_KEY.equals(execution.getGroupId() + ":" + execution.getArtifactId())
                && GOALS.contains(execution.getGoal());
    }

    /**
     * Evaluates the configuration of a planned execution, into which Maven has merged that plugin's defaults and
     * property names.
     */
    static NativeBuild of(Xpp3Dom configuration, ExpressionEvaluator evaluator, String packaging, String osName)
            throws ExpressionEvaluationException {
        Parameters parameters = new Parameters(configuration, evaluator);
        File directory = evaluator.alignToBaseDirectory(new File(parameters.getString("outputDirectory")));
        Path image = directory.toPath().resolve(parameters.getString("imageName"));
        boolean shared = parameters.getBoolean("sharedLibrary");
        // buildArgs come last on the command line, so they override the parameters.
        String previous = "";
        for (String argument : parameters.getArguments("buildArgs")) {
            if (previous.equals("-o") || argument.startsWith("-H:Name=")) {
                image = Path.of(argument.replaceFirst("^-H:Name=", "")).toAbsolutePath();
            }
            shared |= argument.equals("--shared");
            previous = argument;
        }
        boolean skipped = parameters.getBoolean("skip")
                || parameters.getBoolean("dryRun")
                || parameters.getBoolean("skipNativeBuildForPom") && packaging.equals("pom");
        return new NativeBuild(Path.of(image + getFileExtension(osName, shared)), skipped);
    }

    private static String getFileExtension(String osName, boolean shared) {
        if (osName.startsWith("Windows")) {
            return shared ? ".dll" : ".exe";
        }
        return !shared ? "" : osName.startsWith("Mac") ? ".dylib" : ".so";
    }

    private record Parameters(Xpp3Dom configuration, ExpressionEvaluator evaluator) {
        boolean getBoolean(String name) throws ExpressionEvaluationException {
            return Boolean.parseBoolean(getString(name));
        }

        String getString(String name) throws ExpressionEvaluationException {
            return evaluate(configuration.getChild(name));
        }

        /** A list is child elements or one comma-separated value. The plugin splits an element at its first space. */
        List<String> getArguments(String name) throws ExpressionEvaluationException {
            Xpp3Dom list = configuration.getChild(name);
            String[] elements = evaluate(list).split(",", -1);
            if (list != null && list.getChildCount() > 0) {
                elements = new String[list.getChildCount()];
                for (int i = 0; i < elements.length; i++) {
                    elements[i] = evaluate(list.getChild(i));
                }
            }
            return Arrays.stream(elements)
                    .flatMap(element -> Arrays.stream(element.split("\\s+", 2)))
                    .toList();
        }

        /** Returns the empty string for a parameter that has no value, or that this version of the plugin lacks. */
        private String evaluate(@Nullable Xpp3Dom element) throws ExpressionEvaluationException {
            if (element == null) {
                return "";
            }
            Object value = evaluator.evaluate(element.getValue());
            value = value != null ? value : evaluator.evaluate(element.getAttribute("default-value"));
            return value == null ? "" : value.toString().strip();
        }
    }
}
