package org.dvalin.reader.classfile;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.dvalin.model.Method;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Identifies the methods of one class file from their names and from lines that were observed in them. This selects
 * among overloads, and rejects a class file of another release and a method that the image builder substituted.
 */
public final class MethodResolver {
    private final ClassFile file;

    /**
     * A line that was recorded for a method.
     *
     * @param bytecodeIndex -1 if it is unknown
     */
    public record Observation(int line, int bytecodeIndex) {}

    /** A line of a source file, which is null if it is unknown. */
    public record SourceLine(@Nullable String file, int line) {}

    /** A method that the class file declares. */
    public final class Declaration {
        private final MethodTables tables;

        private Declaration(MethodTables tables) {
            this.tables = tables;
        }

        /** Returns the JVM descriptor, such as {@code (I)V}. */
        public String getDescriptor() {
            return tables.descriptor();
        }

        /** Sets the result type, access, declaration line and parameters of {@code method}. */
        public void describe(MethodBuilder method) {
            method.returns(tables.returnType()).line(tables.line()).access(tables.access());
            if (tables.synthetic()) {
                method.synthetic();
            }
            for (MethodTables.VariableInfo parameter : tables.getParameters()) {
                method.variable(
                        parameter.kind(),
                        parameter.name(),
                        parameter.type(),
                        parameter.kind() == Variable.Kind.PARAMETER ? tables.line() : 0);
            }
        }

        /** Maps a line number of the class file through its source map, as Kotlin's inline functions require. */
        public SourceLine mapLine(int line) {
            SourceMap.Position position = file.sourceMap().mapLine(file.source(), line);
            return new SourceLine(position.file(), position.line());
        }
    }

    private MethodResolver(ClassFile file) {
        this.file = file;
    }

    /** Returns the resolver for the class with the binary name {@code className}, or null if it is not on the path. */
    public static @Nullable MethodResolver find(ClassPath classPath, String className) {
        ClassFile file = classPath.findClass(className);
        return file == null ? null : new MethodResolver(file);
    }

    /** Returns whether {@code method} was recovered without a signature, so that its empty parameter list means nothing. */
    public static boolean hasUnknownSignature(Method method) {
        String linkageName = method.signature().linkageName();
        return linkageName != null && method.parameters().isEmpty() && isLinkageNameWithoutSignature(linkageName);
    }

    /** Returns whether {@code linkageName} has the form that a method gets if it is recovered without a signature. */
    public static boolean isLinkageNameWithoutSignature(String linkageName) {
        return linkageName.contains("Ez") && linkageName.matches("_ZN.*Ez(\\.\\d+)?");
    }

    /** Returns the methods named {@code name} that agree with all {@code observations}. */
    public List<Declaration> findCandidates(String name, Collection<Observation> observations) {
        return file.methods().stream()
                .filter(tables -> tables.name().equals(name))
                .filter(tables -> observations.stream().allMatch(observation -> agrees(tables, observation)))
                .map(Declaration::new)
                .toList();
    }

    private boolean agrees(MethodTables tables, Observation observation) {
        SourceMap.Position observed = file.sourceMap().mapLine(file.source(), observation.line());
        if (observation.bytecodeIndex() < 0) {
            return tables.positions().containsValue(observed);
        }
        Map.Entry<Integer, SourceMap.Position> row = tables.positions().floorEntry(observation.bytecodeIndex());
        return observation.bytecodeIndex() <= tables.lastIndex()
                && row != null
                && row.getValue().equals(observed);
    }
}
