package org.dvalin.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;

/** Derives a {@link BuildPlan} from Maven's execution plan for the current project. */
record BuildPlanner(LifecycleExecutor lifecycle, MavenSession session) {
    /** Plans for the run of {@code current} that has this zero-based index among its runs in the project. */
    BuildPlan createPlan(MojoExecution current, int runIndex) throws MojoExecutionException {
        List<String> tasks = session.getGoals().isEmpty()
                ? List.of(session.getTopLevelProject().getDefaultGoal().strip().split("\\s+"))
                : session.getGoals();
        List<MojoExecution> executions = flattenForks(calculateExecutions(tasks), getProjectKey());
        if (executions.stream().noneMatch(NativeBuild::isNativeBuild)) {
            return new BuildPlan(evaluateBuilds(calculateExecutions(getDeclaredTasks())), List.of(), List.of(), false);
        }
        int[] runs = IntStream.range(0, executions.size())
                .filter(i -> getExecutionKey(executions.get(i)).equals(getExecutionKey(current)))
                .toArray();
        // A run that another plugin starts is not in the plan.
        int position = runIndex < runs.length ? runs[runIndex] : executions.size();
        return new BuildPlan(
                List.of(),
                evaluateBuilds(executions.subList(0, position)),
                evaluateBuilds(executions.subList(position, executions.size())),
                runIndex + 1 < runs.length);
    }

    static String getExecutionKey(MojoExecution execution) {
        return execution.getArtifactId() + ":" + execution.getGoal() + "@" + execution.getExecutionId();
    }

    /** Lists the executions in the order in which they run: a forked lifecycle precedes the goal that forks it. */
    static List<MojoExecution> flattenForks(List<MojoExecution> executions, String projectKey) {
        List<MojoExecution> flat = new ArrayList<>();
        for (MojoExecution execution : executions) {
            flat.addAll(flattenForks(execution.getForkedExecutions().getOrDefault(projectKey, List.of()), projectKey));
            flat.add(execution);
        }
        return flat;
    }

    private String getProjectKey() {
        MavenProject project = session.getCurrentProject();
        return project.getGroupId() + ":" + project.getArtifactId() + ":" + project.getVersion();
    }

    /** The tasks that would run the POM's build executions or, if it has none, the plugin's own configuration. */
    private List<String> getDeclaredTasks() {
        Plugin plugin = session.getCurrentProject().getPlugin(NativeBuild.PLUGIN_KEY);
        if (plugin == null) {
            return List.of();
        }
        String prefix = NativeBuild.PLUGIN_KEY + ":" + (plugin.getVersion() == null ? "" : plugin.getVersion() + ":");
        List<String> tasks = plugin.getExecutions().stream()
                .flatMap(execution -> execution.getGoals().stream()
                        .filter(NativeBuild.GOALS::contains)
                        .map(goal -> prefix + goal + "@" + execution.getId()))
                .toList();
        return tasks.isEmpty() ? List.of(prefix + "compile-no-fork") : tasks;
    }

    private List<MojoExecution> calculateExecutions(List<String> tasks) throws MojoExecutionException {
        if (tasks.isEmpty()) {
            return List.of();
        }
        try {
            return lifecycle
                    .calculateExecutionPlan(session, tasks.toArray(String[]::new))
                    .getMojoExecutions();
        } catch (Exception e) { // It declares ten unrelated checked exceptions.
            throw new MojoExecutionException("cannot calculate the execution plan of " + tasks, e);
        }
    }

    private List<NativeBuild> evaluateBuilds(List<MojoExecution> executions) throws MojoExecutionException {
        List<NativeBuild> builds = new ArrayList<>();
        for (MojoExecution execution :
                executions.stream().filter(NativeBuild::isNativeBuild).toList()) {
            try {
                builds.add(NativeBuild.of(
                        execution.getConfiguration(),
                        new PluginParameterExpressionEvaluator(session, execution),
                        session.getCurrentProject().getPackaging(),
                        System.getProperty("os.name")));
            } catch (ExpressionEvaluationException e) {
                throw new MojoExecutionException(
                        "cannot evaluate the configuration of " + getExecutionKey(execution), e);
            }
        }
        return builds;
    }
}
