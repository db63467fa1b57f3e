package org.dvalin.analysis;

import java.util.Set;

/** What a call is to the source line that GraalVM records for it. The compiler inserts calls into its own runtime. */
public enum RuntimeCall {
    /** A call that the source line makes. */
    NONE,
    /**
     * Handles a failed null, bounds, type or class initialization check. The check that branches to it is code of the
     * recorded line.
     */
    FAILED_CHECK,
    /**
     * The slow path of an allocation or a safepoint poll. The recorded line is that of the last side effect before it.
     */
    SLOW_PATH,
    /** Exception unwinding, a write barrier or a stack overflow, which belong to no line. */
    UNRECORDED;

    /** The names of the source files that define the methods for which {@link #of} is not {@link #NONE}. */
    public static final Set<String> SOURCE_FILES = Set.of(
            "ImplicitExceptions.java",
            "ClassInitializationInfo.java",
            "GenScavengeAllocationSupport.java",
            "ThreadLocalAllocation.java",
            "Safepoint.java",
            "SafepointSlowpath.java",
            "StackOverflowCheckImpl.java",
            "ExceptionUnwind.java",
            "BarrierSnippets.java");

    /** Classifies a call of the method {@code methodName} in the class with the binary name {@code className}. */
    public static RuntimeCall of(String className, String methodName) {
        if (!className.startsWith("com.oracle.svm.core.")) {
            return NONE;
        }
        if (methodName.startsWith("slowNew")
                || methodName.startsWith("slowPathNew")
                || methodName.equals("enterSlowPathSafepointCheck")) {
            return SLOW_PATH;
        }
        if (className.endsWith(".ClassInitializationInfo")) {
            return methodName.equals("slowPath") || methodName.equals("initialize") ? FAILED_CHECK : NONE;
        }
        if (className.endsWith(".ImplicitExceptions")) {
            return methodName.endsWith("Exception") || methodName.endsWith("WithArgs") ? FAILED_CHECK : NONE;
        }
        return methodName.startsWith("unwindExceptionWith")
                        || methodName.equals("postWriteBarrierStub")
                        || (methodName.startsWith("throw") && methodName.endsWith("StackOverflowError"))
                ? UNRECORDED
                : NONE;
    }
}
