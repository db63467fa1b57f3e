package org.dvalin.model.naming;

/** Debuggers cannot parse {@code <init>}, so a constructor is named after its class. */
public final class ConstructorNames {
    private ConstructorNames() {}

    /** GraalVM's name for a constructor of {@code className}. For {@code a.B$1} it is {@code 1}. */
    public static String toGraalVmName(String className) {
        String simpleName = removePackage(className);
        String innerName = simpleName.substring(simpleName.lastIndexOf('$') + 1);
        return innerName.isEmpty() ? simpleName : innerName;
    }

    /** GraalVM's name, unless that starts with a digit. For {@code a.B$1} it is {@code B$1}. */
    public static String toIdentifier(String className) {
        String name = toGraalVmName(className);
        return !name.isEmpty() && Character.isDigit(name.charAt(0)) ? removePackage(className) : name;
    }

    /** Whether {@code methodName} is either name. A mangled name has {@code _} before a leading digit. */
    public static boolean matches(String className, String methodName) {
        String graalVmName = toGraalVmName(className);
        String identifier = toIdentifier(className);
        return methodName.equals(graalVmName)
                || methodName.equals(identifier)
                || (!identifier.equals(graalVmName) && methodName.equals("_" + graalVmName));
    }

    private static String removePackage(String className) {
        return className.substring(className.lastIndexOf('.') + 1);
    }
}
