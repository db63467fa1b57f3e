package org.dvalin.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes one method inside {@link ProgramBuilder#defineMethod}: the receiver, then parameters, then locals. */
public final class MethodBuilder {
    private final ClassRef owner;
    private final String name;
    private final List<Variable> variables = new ArrayList<>();
    private final List<Type> parameterTypes = new ArrayList<>();
    private Type returnType = Primitive.VOID;
    private @Nullable String linkageName;
    private @Nullable String source;
    private int line;
    private Access access = Access.PUBLIC;
    private boolean synthetic;

    MethodBuilder(ClassDef owner, String name) {
        this.owner = owner.ref();
        this.name = ModelException.requireName(name, "method");
        source = owner.source();
    }

    /**
     * Sets the return type.
     *
     * @param type the type; {@code void} by default
     * @return this builder
     * @throws ModelException if {@code type} is null
     */
    public MethodBuilder returns(Type type) {
        returnType = ModelException.requireType(type, this);
        return this;
    }

    /**
     * Sets the linkage name. By default it is mangled from the class, name and parameters as in the Itanium C++ ABI.
     *
     * @param symbol the linkage name
     * @return this builder
     * @throws ModelException if {@code symbol} is empty or contains NUL
     */
    public MethodBuilder linkageName(String symbol) {
        linkageName = ModelException.requireName(symbol, "linkage name");
        return this;
    }

    /**
     * Sets the source file. The default is that of the class.
     *
     * @param path absolute or relative to the source root; null if unknown
     * @return this builder
     * @throws ModelException if {@code path} is empty or contains NUL
     */
    public MethodBuilder source(@Nullable String path) {
        source = path == null ? null : ModelException.requireName(path, "source file");
        return this;
    }

    /**
     * Sets the declaration line.
     *
     * @param number the line, or 0 if unknown
     * @return this builder
     * @throws ModelException if {@code number} is negative
     */
    public MethodBuilder line(int number) {
        line = ModelException.requireNonNegative(number, this, "line");
        return this;
    }

    /**
     * Sets the accessibility.
     *
     * @param newAccess the accessibility; {@link Access#PUBLIC} by default
     * @return this builder
     */
    public MethodBuilder access(Access newAccess) {
        access = newAccess;
        return this;
    }

    /**
     * Marks the method as compiler-generated.
     *
     * @return this builder
     */
    public MethodBuilder synthetic() {
        synthetic = true;
        return this;
    }

    /**
     * Defines the method as an instance method, by adding the parameter {@code this}.
     *
     * @return this builder
     * @throws ModelException if a variable was already added
     */
    public MethodBuilder receiver() {
        return variable(Variable.Kind.RECEIVER, "this", owner, 0);
    }

    /**
     * Adds a parameter, declared at the {@linkplain #line line} set so far.
     *
     * @param parameterName the name
     * @param type the type
     * @return this builder
     * @throws ModelException if {@code parameterName} is empty or contains NUL, or a local was already added
     */
    public MethodBuilder parameter(String parameterName, Type type) {
        return variable(Variable.Kind.PARAMETER, parameterName, type, line);
    }

    /**
     * Adds a local variable without a declaration line.
     *
     * @param localName the name
     * @param type the type
     * @return this builder
     * @throws ModelException if {@code localName} is empty or contains NUL
     */
    public MethodBuilder local(String localName, Type type) {
        return local(localName, type, 0);
    }

    /**
     * Adds a local variable.
     *
     * @param localName the name
     * @param type the type
     * @param declarationLine the declaration line, or 0 if unknown
     * @return this builder
     * @throws ModelException if {@code localName} is empty or contains NUL, or the line is negative
     */
    public MethodBuilder local(String localName, Type type, int declarationLine) {
        return variable(Variable.Kind.LOCAL, localName, type, declarationLine);
    }

    /**
     * Adds a variable of any kind.
     *
     * @param kind receiver, parameter or local; variables must be added in that order
     * @param variableName the name
     * @param type the type
     * @param declarationLine the declaration line, or 0 if unknown
     * @return this builder
     * @throws ModelException if {@code kind} is out of order, {@code variableName} is empty or contains NUL, or the
     *     line is negative
     */
    public MethodBuilder variable(Variable.Kind kind, String variableName, Type type, int declarationLine) {
        ModelException.requireName(variableName, "variable");
        ModelException.requireType(type, variableName);
        ModelException.requireNonNegative(declarationLine, this, "declarationLine");
        boolean afterLocal = variables.size() > parameterTypes.size();
        if (kind == Variable.Kind.RECEIVER ? !variables.isEmpty() : kind == Variable.Kind.PARAMETER && afterLocal) {
            throw new ModelException(this, "'" + variableName + "' is out of order: receiver, parameters, locals");
        }
        if (kind != Variable.Kind.LOCAL) {
            parameterTypes.add(type);
        }
        variables.add(new Variable(variables.size(), kind, variableName, type, declarationLine));
        return this;
    }

    /** The signature as described so far. */
    public Method.Signature signature() {
        boolean hasReceiver = !variables.isEmpty() && variables.get(0).kind() == Variable.Kind.RECEIVER;
        return new Method.Signature(owner, name, parameterTypes, returnType, linkageName, hasReceiver);
    }

    Method build(Object program, int id) {
        return new Method(program, id, signature(), source, line, access, synthetic, variables);
    }

    @Override
    public String toString() {
        return owner + "::" + name;
    }
}
