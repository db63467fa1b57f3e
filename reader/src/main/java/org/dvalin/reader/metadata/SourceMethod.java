package org.dvalin.reader.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.dvalin.model.ClassRef;
import org.jspecify.annotations.Nullable;

/**
 * A method as the runtime metadata names it. Its signature is unknown.
 *
 * @param index its index in {@link RuntimeMetadata#methods}
 * @param javaName the name in the class file, such as {@code <init>}
 * @param name the name in debug info, where a constructor is named for its class
 * @param source the path of the class's source file, or null if it is unknown
 * @param overloadIndex distinguishes the methods of one class that have the same {@code name}
 */
public record SourceMethod(
        int index,
        ClassRef owner,
        String javaName,
        String name,
        @Nullable String source,
        int overloadIndex) {
    /** A constructor gets the name that GraalVM's DWARF gives it, so that breakpoints work with or without -g. */
    static String toDebugName(ClassRef owner, String javaName) {
        String className = owner.name();
        String simpleName = className.substring(Math.max(className.lastIndexOf('.'), className.lastIndexOf('$')) + 1);
        return javaName.equals("<init>") && !simpleName.isEmpty() ? simpleName : javaName;
    }

    /**
     * Returns a unique linkage name that demangles to {@code Class::name(...)}, and so claims no parameter list. An
     * overload has a numeric suffix, which demanglers accept (Itanium C++ ABI, 5.1.2).
     */
    public String getLinkageName() {
        StringBuilder out = new StringBuilder("_ZN");
        for (String part : new String[] {owner.loader(), owner.name(), name}) {
            if (!part.isEmpty()) {
                // A leading digit would continue the length.
                String identifier = Character.isDigit(part.charAt(0)) ? "_" + part : part;
                out.append(identifier.getBytes(UTF_8).length).append(identifier);
            }
        }
        out.append("Ez");
        return (overloadIndex == 0 ? out : out.append('.').append(overloadIndex)).toString();
    }
}
