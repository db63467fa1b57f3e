package org.dvalin.model;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A method declaration. The method may be compiled, inlined into others, both or neither. */
public final class Method {
    /** Orders the methods of a class by line, name and signature, so that output never depends on definition order. */
    static final Comparator<Method> SOURCE_ORDER = Comparator.comparingInt(Method::line)
            .thenComparing(Method::name)
            .thenComparing(method -> method.signature.toString());

    /** Up to this many variables are searched linearly, so most methods need no map. */
    private static final int MAX_LINEAR_SEARCH = 32;

    private final Object program;
    private final int id;
    private final Signature signature;
    private final @Nullable String source;
    private final int line;
    private final Access access;
    private final boolean synthetic;
    private final List<Variable> variables;
    private volatile @Nullable Map<String, List<Variable>> byName;

    /**
     * The identity of a method.
     *
     * @param parameters the parameter types, starting with the receiver's if there is one
     * @param linkageName the explicit linkage name, or null to mangle one from the other components
     * @param hasReceiver distinguishes an instance method from a static method whose first parameter has the owner's
     *     type
     */
    public record Signature(
            ClassRef owner,
            String name,
            List<Type> parameters,
            Type returnType,
            @Nullable String linkageName,
            boolean hasReceiver) {
        public Signature {
            parameters = List.copyOf(parameters);
        }
    }

    Method(
            Object program,
            int id,
            Signature signature,
            @Nullable String source,
            int line,
            Access access,
            boolean synthetic,
            List<Variable> variables) {
        this.program = program;
        this.id = id;
        this.signature = signature;
        this.source = source;
        this.line = line;
        this.access = access;
        this.synthetic = synthetic;
        this.variables = List.copyOf(variables);
    }

    boolean belongsTo(Object builder) {
        return program == builder;
    }

    /** A table index less than {@link Program#methodCount}. It varies between runs, so it must not appear in output. */
    public int id() {
        return id;
    }

    public Signature signature() {
        return signature;
    }

    public ClassRef owner() {
        return signature.owner();
    }

    /**
     * Returns the method name.
     *
     * @return the name without its class or parameters
     */
    public String name() {
        return signature.name();
    }

    public Type returnType() {
        return signature.returnType();
    }

    /** The source file path, or null if unknown. */
    public @Nullable String source() {
        return source;
    }

    /** The declaration line, or 0 if unknown. */
    public int line() {
        return line;
    }

    public Access access() {
        return access;
    }

    /** Whether the method is compiler-generated. */
    public boolean isSynthetic() {
        return synthetic;
    }

    public boolean isStatic() {
        return variables.isEmpty() || variables.get(0).kind() != Variable.Kind.RECEIVER;
    }

    /**
     * Returns all variables.
     *
     * @return an immutable list of the receiver, then the other parameters, then the locals
     */
    public List<Variable> variables() {
        return variables;
    }

    /** The receiver, then the other parameters. */
    public List<Variable> parameters() {
        return variables.subList(0, signature.parameters().size());
    }

    /**
     * Looks up a parameter or local by name. Use {@link #variables} if several share the name.
     *
     * @param name the variable name
     * @return the variable
     * @throws ModelException if the method does not have exactly one variable named {@code name}
     */
    public Variable variable(String name) {
        List<Variable> named = variables.size() > MAX_LINEAR_SEARCH
                ? getVariablesByName().getOrDefault(name, List.of())
                : variables.stream().filter(v -> v.name().equals(name)).toList();
        if (named.size() != 1) {
            throw new ModelException(this, "has " + named.size() + " variables named '" + name + "'");
        }
        return named.get(0);
    }

    private Map<String, List<Variable>> getVariablesByName() {
        Map<String, List<Variable>> cached = byName;
        if (cached == null) {
            cached = variables.stream().collect(Collectors.groupingBy(Variable::name));
            byName = cached;
        }
        return cached;
    }

    @Override
    public String toString() {
        return parameters().stream()
                .filter(parameter -> parameter.kind() == Variable.Kind.PARAMETER)
                .map(parameter -> parameter.type().toString())
                .collect(Collectors.joining(", ", owner() + "::" + name() + "(", ")"));
    }
}
