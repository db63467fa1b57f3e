package org.dvalin.analysis;

import java.util.List;

/** What the data flow of a method needs to know about the target of one of its calls. */
public enum Callee {
    /** A method that only bytecode calls, so every call of it is an infopoint. */
    JAVA,
    /** Such a method that always throws. */
    JAVA_NO_RETURN,
    /** A method of GraalVM's runtime, or an unknown one. The compiler may call it without an infopoint. */
    RUNTIME,
    /** Such a method that always throws, as those for failed null and bounds checks do. */
    RUNTIME_NO_RETURN;

    private static final List<String> RUNTIME_PACKAGES = List.of("com.oracle.", "jdk.graal.", "org.graalvm.");

    /**
     * Classifies a method.
     *
     * @param owner the binary name of its class, or the path of its source file
     * @param returns whether it has an epilogue
     * @return its kind
     */
    public static Callee of(String owner, boolean returns) {
        if (RUNTIME_PACKAGES.stream().anyMatch(owner.replace('/', '.')::startsWith)) {
            return returns ? RUNTIME : RUNTIME_NO_RETURN;
        }
        return returns ? JAVA : JAVA_NO_RETURN;
    }

    boolean returns() {
        return this == JAVA || this == RUNTIME;
    }

    boolean isJava() {
        return this == JAVA || this == JAVA_NO_RETURN;
    }
}
