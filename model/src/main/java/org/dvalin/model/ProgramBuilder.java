package org.dvalin.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Program}. Calls may come from any thread and in any order, except that a class must be defined before
 * its methods. A call that would make the program inconsistent throws {@link ModelException} and has no effect.
 */
public final class ProgramBuilder {
    private final Target target;
    private final ClassTable classes = new ClassTable();
    private final Map<Method.Signature, Method> methods = new HashMap<>();
    private final AtomicInteger methodIds = new AtomicInteger();
    private final NavigableMap<Address, Code> code = new TreeMap<>();
    private final List<StaticField> globals = new ArrayList<>();
    private final Queue<Workspace> idleWorkspaces = new ConcurrentLinkedQueue<>();
    private final List<Consumer<CodeColumns>> passes = new CopyOnWriteArrayList<>();
    private volatile String sourceRoot = "";
    private volatile @Nullable ReferenceEncoding references;

    private record Workspace(CodeColumns columns, CodePacker packer) {}

    ProgramBuilder(Target target) {
        this.target = target;
    }

    /**
     * Returns the target.
     *
     * @return the operating system and architecture of the program
     */
    public Target target() {
        return target;
    }

    /**
     * Sets the base directory of relative source paths. Without one, debuggers use their own search path.
     *
     * @param directory the directory, or an empty string for none
     * @return this builder
     * @throws ModelException if {@code directory} contains NUL
     */
    public ProgramBuilder sourceRoot(String directory) {
        sourceRoot = directory.isEmpty() ? "" : ModelException.requireName(directory, "source root");
        return this;
    }

    /**
     * Sets the encoding of references in the heap. Each class then has an {@linkplain ClassRef#encoded encoded} type.
     *
     * @param encoding how a stored reference decodes to an address
     * @return this builder
     * @throws ModelException if the base register belongs to another architecture
     */
    public ProgramBuilder references(ReferenceEncoding encoding) {
        if (!isForTarget(encoding.base())) {
            throw new ModelException("the heap base", "is in a register of another architecture");
        }
        references = encoding;
        return this;
    }

    /**
     * Returns the encoding of references in the heap.
     *
     * @return the encoding, or null if references are raw addresses
     */
    public @Nullable ReferenceEncoding references() {
        return references;
    }

    /**
     * Adds a pass that may modify each code range submitted after this call. It runs on the submitting thread.
     *
     * @param pass receives normalized columns, and must leave them normalized
     * @return this builder
     */
    public ProgramBuilder refineCode(Consumer<CodeColumns> pass) {
        passes.add(pass);
        return this;
    }

    /**
     * Applies a pass only to the code ranges that are submitted while {@code submissions} runs.
     *
     * @param pass as for {@link #refineCode(Consumer)}
     * @param submissions submits code, on any number of threads, and returns when all of it is submitted
     */
    public void refineCodeDuring(Consumer<CodeColumns> pass, Runnable submissions) {
        passes.add(pass);
        try {
            submissions.run();
        } finally {
            passes.remove(pass);
        }
    }

    /**
     * Defines a class with an empty loader name.
     *
     * @param name the dot-separated class name
     * @param description called once, before this method returns, to describe the class
     * @return a reference to the class
     * @throws ModelException if the class is already defined, contains itself, or has an invalid name or description
     */
    public ClassRef defineClass(String name, Consumer<ClassBuilder> description) {
        return defineClass(ClassRef.of(name), description);
    }

    /**
     * Defines a class.
     *
     * @param ref the class name and loader
     * @param description called once, before this method returns, to describe the class
     * @return {@code ref}
     * @throws ModelException if the class is already defined, contains itself, or has an invalid description
     */
    public ClassRef defineClass(ClassRef ref, Consumer<ClassBuilder> description) {
        ClassBuilder builder = new ClassBuilder(ref, classes);
        description.accept(builder);
        ClassDef definition = builder.build();
        definition.statics().forEach(this::requireForTarget);
        classes.add(definition, builder.checksFields());
        return ref;
    }

    /**
     * Tests whether a class is defined.
     *
     * @param ref the class name and loader
     * @return whether {@code defineClass} has completed for {@code ref}
     */
    public boolean isDefined(ClassRef ref) {
        return classes.get(ref) != null;
    }

    /**
     * Defines a method.
     *
     * @param owner the declaring class
     * @param name the method name
     * @param description called once, before this method returns, to describe the method
     * @return the method
     * @throws ModelException if {@code owner} is not defined, the signature is a duplicate, or the name or description
     *     is invalid
     */
    public Method defineMethod(ClassRef owner, String name, Consumer<MethodBuilder> description) {
        ClassDef definition = classes.get(owner);
        if (definition == null) {
            throw new ModelException(owner + "::" + name, "its class is not defined");
        }
        MethodBuilder builder = new MethodBuilder(definition, name);
        description.accept(builder);
        Method method = builder.build(this, methodIds.getAndIncrement());
        synchronized (methods) {
            if (methods.putIfAbsent(method.signature(), method) != null) {
                throw new ModelException(method, "the method is defined twice");
            }
        }
        return method;
    }

    /** Returns the method with this signature, or null if it is not defined. */
    public @Nullable Method findMethod(Method.Signature signature) {
        synchronized (methods) {
            return methods.get(signature);
        }
    }

    /**
     * Adds a variable that belongs to no class, such as the class object {@code shop.Cart.class}.
     *
     * @param name the variable name
     * @param type the variable type
     * @param location the location of the value
     * @return this builder
     * @throws ModelException if {@code name} is invalid, or {@code location} is a {@link Location.InFrame}, a {@link
     *     Location.Decoded} or uses a register of another architecture
     */
    public ProgramBuilder global(String name, Type type, Location location) {
        StaticField global = new StaticField(name, type, location, Access.PUBLIC);
        requireForTarget(global);
        synchronized (globals) {
            globals.add(global);
        }
        return this;
    }

    /** Whether a {@linkplain #global global} called {@code name} has been added. */
    public boolean hasGlobal(String name) {
        synchronized (globals) {
            return globals.stream().anyMatch(global -> global.name().equals(name));
        }
    }

    /**
     * Adds a range of a method's machine code. A method may have several ranges.
     *
     * @param method a method defined by this builder
     * @param address the start address, with a non-negative offset
     * @param size the positive size in bytes
     * @param description called once, before this method returns, to describe lines, inlined calls, variables and the
     *     frame
     * @return this builder
     * @throws ModelException if an argument or the description is invalid, or the range overlaps another
     */
    public ProgramBuilder code(Method method, Address address, int size, Consumer<CodeBuilder> description) {
        requireSameProgram(method);
        if (size <= 0 || address.offset() < 0 || address.offset() > Long.MAX_VALUE - size) {
            throw new ModelException(method, "code needs a positive size and address, not " + size + " at " + address);
        }
        Workspace idle = idleWorkspaces.poll();
        Workspace workspace = idle != null ? idle : new Workspace(new CodeColumns(), new CodePacker());
        workspace.columns.reset(method, address, size);
        CodeBuilder builder = new CodeBuilder(this, workspace.columns);
        description.accept(builder);
        builder.finish();
        for (Consumer<CodeColumns> pass : passes) {
            pass.accept(workspace.columns);
        }
        Code packed = workspace.packer.pack(workspace.columns);
        idleWorkspaces.add(workspace);
        insertCode(packed);
        return this;
    }

    private void insertCode(Code range) {
        synchronized (code) {
            Map.Entry<Address, Code> before = code.floorEntry(range.address().plus(range.size() - 1L));
            if (before != null && before.getKey().hasSameBase(range.address())) {
                range.requireAfter(
                        before.getValue(),
                        range.address().offset() - before.getKey().offset());
            }
            code.put(range.address(), range);
        }
    }

    /**
     * Builds the program. The builder remains usable.
     *
     * @return an immutable snapshot of the definitions so far
     * @throws ModelException if a {@link CodeBuilder#partOf} address is not the start of the same method, a field
     *     extends beyond its class, or a class exceeds the size or nesting limit
     */
    public Program build() {
        synchronized (code) {
            for (Code part : code.values()) {
                Code entry = part.partOf() == null ? part : code.get(part.partOf());
                if (entry == null || entry.method() != part.method() || entry.partOf() != null) {
                    throw new ModelException(
                            part, "is a part of " + part.partOf() + ", where the method does not start");
                }
            }
            synchronized (methods) {
                synchronized (globals) {
                    return new Program(
                            target,
                            sourceRoot,
                            references,
                            new Program.Content(
                                    classes.resolveSizes(), methods.values(), methodIds.get(), code.values(), globals));
                }
            }
        }
    }

    void requireSameProgram(Method method) {
        if (!method.belongsTo(this)) {
            throw new ModelException(method, "belongs to another program");
        }
    }

    boolean isForTarget(Location location) {
        return isForTarget(location.register());
    }

    private boolean isForTarget(@Nullable Register register) {
        return register == null || register.architecture() == target.architecture();
    }

    private void requireForTarget(StaticField field) {
        if (field.location() != null && !isForTarget(field.location())) {
            throw new ModelException(field.name(), "its location uses a register of another architecture");
        }
    }
}
