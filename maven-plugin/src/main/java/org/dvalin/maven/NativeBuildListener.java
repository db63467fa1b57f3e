package org.dvalin.maven;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.ExecutionListener;
import org.apache.maven.execution.MavenExecutionRequest;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action when a project's last native build has succeeded. No lifecycle phase follows a goal from the command
 * line, such as {@code native:compile}, so this decorates Maven's execution listener. Maven calls it on the project's
 * thread before the next goal, and fails the project if it throws.
 */
final class NativeBuildListener implements InvocationHandler {
    private final @Nullable ExecutionListener delegate;
    private final String projectId;
    private final Runnable action;
    private int remainingBuildCount;

    private NativeBuildListener(
            @Nullable ExecutionListener delegate, String projectId, int buildCount, Runnable action) {
        this.delegate = delegate;
        this.projectId = projectId;
        this.remainingBuildCount = buildCount;
        this.action = action;
    }

    /** Runs {@code action} after {@code buildCount} more native builds of the project. */
    static void runAfterBuilds(MavenExecutionRequest request, String projectId, int buildCount, Runnable action) {
        // The projects of a parallel build share the request.
        synchronized (request) {
            request.setExecutionListener((ExecutionListener) Proxy.newProxyInstance(
                    ExecutionListener.class.getClassLoader(),
                    new Class<?>[] {ExecutionListener.class},
                    new NativeBuildListener(request.getExecutionListener(), projectId, buildCount, action)));
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        Object result;
        try {
            result = delegate == null ? null : method.invoke(delegate, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
        if (method.getName().equals("mojoSucceeded")
                && arguments[0] instanceof ExecutionEvent event
                && event.getProject().getId().equals(projectId)
                && NativeBuild.isNativeBuild(event.getMojoExecution())
                && --remainingBuildCount == 0) {
            action.run();
        }
        return result;
    }
}
