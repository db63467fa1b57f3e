package org.dvalin.reader.classfile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Field;
import org.dvalin.model.Method;
import org.dvalin.model.StaticField;
import org.dvalin.model.Type;
import org.dvalin.model.naming.ConstructorNames;
import org.jspecify.annotations.Nullable;

/** Pairs the methods of a program's class with those of a class file, and tests whether both are the same version. */
final class ClassFileMatch {
    enum Verdict {
        /** A method has the same line in both, and nothing conflicts. */
        CONFIRMED,
        /** Nothing conflicts, but there is no line to compare. */
        UNCONFIRMED,
        CONFLICTING
    }

    private record Overload(String name, List<Type> parameters) {}

    private final ClassDef definition;
    private final List<Method> methods;
    private final ClassFile file;
    private final Map<Overload, List<MethodTables>> overloads = new HashMap<>();
    private final IdentityHashMap<Method, List<MethodTables>> candidates = new IdentityHashMap<>();

    ClassFileMatch(ClassDef definition, List<Method> methods, ClassFile file) {
        this.definition = definition;
        this.methods = methods;
        this.file = file;
        file.methods().forEach(this::addOverload);
        methods.forEach(method -> candidates.put(method, findCandidates(method)));
    }

    ClassFile getFile() {
        return file;
    }

    /** The class file's method that {@code method} was compiled from, or null. */
    @Nullable
    MethodTables findTables(Method method) {
        List<MethodTables> matches = candidates.getOrDefault(method, List.of());
        return matches.size() == 1 && isFromSameFile(method) ? matches.get(0) : null;
    }

    /** The class file's methods that the program lacks. */
    List<MethodTables> getMissingMethods() {
        Set<MethodTables> matched = Collections.newSetFromMap(new IdentityHashMap<>());
        candidates.values().forEach(matched::addAll);
        return file.methods().stream()
                .filter(tables -> !matched.contains(tables))
                .toList();
    }

    Verdict getVerdict() {
        boolean confirmed = false;
        for (Method method : methods) {
            MethodTables tables = findTables(method);
            if (method.line() == 0 || method.isSynthetic() || !isFromSameFile(method)) {
                continue;
            }
            if (tables == null) {
                if (file.methods().stream().noneMatch(other -> isStartLine(other, method.line()))) {
                    return Verdict.CONFLICTING;
                }
            } else if (isStartLine(tables, method.line())) {
                confirmed = true;
            } else if (tables.line() != 0 && !isDeclarationLine(tables, method.line())) {
                return Verdict.CONFLICTING;
            }
        }
        if (definition.kind() == ClassDef.Kind.CLASS && !hasSameSuperclass()) {
            return Verdict.CONFLICTING;
        }
        // GraalVM injects fields into classes of the JDK, so equal lines outweigh an unknown field.
        return confirmed ? Verdict.CONFIRMED : hasUnknownField() ? Verdict.CONFLICTING : Verdict.UNCONFIRMED;
    }

    /** Whether {@code line} is the body's first line. If bytecode index 0 has no line, GraalVM uses the last line. */
    private boolean isStartLine(MethodTables tables, int line) {
        if (tables.positions().isEmpty()) {
            return false;
        }
        Map.Entry<Integer, SourceMap.Position> first = tables.positions().firstEntry();
        SourceMap.Position position = file.sourceMap().mapLine(file.source(), line);
        return line == tables.line()
                || position.equals(first.getValue())
                || (first.getKey() > 0
                        && position.equals(tables.positions().lastEntry().getValue()));
    }

    /** A compiler that reads source specifies the line of the signature, which no code separates from the body. */
    private boolean isDeclarationLine(MethodTables tables, int line) {
        return line < tables.line()
                && file.methods().stream()
                        .flatMap(other -> other.positions().values().stream())
                        .noneMatch(position -> position.isIn(file.source())
                                && position.line() > line
                                && position.line() < tables.line());
    }

    /** A program may replace {@code Object} with an object header class, or make one its superclass. */
    private boolean hasSameSuperclass() {
        return definition.superclass() == null
                || file.superclass() == null
                || file.superclass().equals("java.lang.Object")
                || file.superclass().equals(definition.superclass().name());
    }

    private boolean hasUnknownField() {
        Set<String> names = new HashSet<>();
        file.fields().forEach(field -> names.add(field.name()));
        return definition.kind() == ClassDef.Kind.CLASS
                && !Stream.concat(
                                definition.fields().stream().map(Field::name),
                                definition.statics().stream().map(StaticField::name))
                        .allMatch(names::contains);
    }

    /** A compiler may replace a method with a substitution from another source file. */
    private boolean isFromSameFile(Method method) {
        String path = method.source();
        String source = file.source();
        return path == null || source == null || getFileName(path).equals(getFileName(source));
    }

    private static String getFileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The methods of this name and these parameters; of several, those with the same return type. */
    private List<MethodTables> findCandidates(Method method) {
        if (MethodResolver.hasUnknownSignature(method)) {
            return List.of();
        }
        List<Type> parameters = method.signature().parameters();
        List<MethodTables> sameName = overloads.getOrDefault(new Overload(method.name(), parameters), List.of());
        List<MethodTables> constructors =
                ConstructorNames.matches(method.owner().name(), method.name())
                        ? overloads.getOrDefault(new Overload("<init>", parameters), List.of())
                        : List.of();
        List<MethodTables> matches = Stream.concat(
                        sameName.stream(), constructors.stream().filter(tables -> !sameName.contains(tables)))
                .filter(tables -> tables.isStatic() == method.isStatic())
                .toList();
        return matches.size() < 2
                ? matches
                : matches.stream()
                        .filter(tables -> tables.returnType().equals(method.returnType()))
                        .toList();
    }

    /** A constructor is listed both under its class's name and as {@code <init>}. */
    private void addOverload(MethodTables tables) {
        List<Type> parameters = tables.getParameters().stream()
                .map(MethodTables.VariableInfo::type)
                .toList();
        Stream.of(tables.name(), tables.displayName())
                .distinct()
                .forEach(name -> overloads
                        .computeIfAbsent(new Overload(name, parameters), key -> new ArrayList<>())
                        .add(tables));
    }
}
