package org.dvalin.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The compiler's description of a program, for debuggers and profilers. It is immutable, and the order of its lists
 * does not depend on the order of construction.
 */
public final class Program {
    private final Target target;
    private final String sourceRoot;
    private final @Nullable ReferenceEncoding references;
    private final Content content;

    /** The bulk of the data, shared by copies that differ only in target or source root. */
    static final class Content {
        private final Map<ClassRef, ClassDef> definitions;
        private final List<ClassDef> classes;
        private final Map<ClassRef, List<Method>> methods = new HashMap<>();
        private final int methodCount;
        private final List<Code> code;
        private final Map<ClassRef, List<Code>> codeByClass = new HashMap<>();
        private final List<StaticField> globals;

        Content(
                Map<ClassRef, ClassDef> definitions,
                Collection<Method> allMethods,
                int methodCount,
                Collection<Code> sortedCode,
                List<StaticField> globals) {
            this.definitions = definitions;
            this.methodCount = methodCount;
            classes = definitions.values().stream()
                    .sorted(Comparator.comparing(ClassDef::ref))
                    .toList();
            for (Method method : allMethods) {
                methods.computeIfAbsent(method.owner(), owner -> new ArrayList<>())
                        .add(method);
            }
            methods.values().forEach(list -> list.sort(Method.SOURCE_ORDER));
            code = List.copyOf(sortedCode);
            for (Code range : code) {
                codeByClass
                        .computeIfAbsent(range.method().owner(), owner -> new ArrayList<>())
                        .add(range);
            }
            this.globals = globals.stream()
                    .sorted(Comparator.comparing(StaticField::name).thenComparing(StaticField::toString))
                    .toList();
        }
    }

    Program(Target target, String sourceRoot, @Nullable ReferenceEncoding references, Content content) {
        this.target = target;
        this.sourceRoot = sourceRoot;
        this.references = references;
        this.content = content;
    }

    /**
     * Starts an empty program.
     *
     * @param target the operating system and architecture
     * @return a new builder
     */
    public static ProgramBuilder builder(Target target) {
        return new ProgramBuilder(target);
    }

    /**
     * Returns the target.
     *
     * @return the operating system and architecture that the program was compiled for
     */
    public Target target() {
        return target;
    }

    /** Returns a copy for another operating system on the same architecture. */
    public Program withTarget(Target other) {
        if (other.architecture() != target.architecture()) {
            throw new ModelException(other, "the program is compiled for " + target.architecture());
        }
        return new Program(other, sourceRoot, references, content);
    }

    /** The base directory of relative source paths; empty if there is none. */
    public String sourceRoot() {
        return sourceRoot;
    }

    /** Returns a copy with {@code directory} as its source root. */
    public Program withSourceRoot(String directory) {
        return new Program(target, directory, references, content);
    }

    /**
     * Returns a copy with its code addresses resolved through {@code symbols}. Overlaps between code under different
     * symbols can be detected only here.
     */
    public Program withCodeAt(ToLongFunction<String> symbols) {
        List<Code> resolved = new ArrayList<>();
        for (Code range : content.code) {
            try {
                resolved.add(new Code(range, symbols));
            } catch (ModelException e) {
                throw new ModelException(range.method(), String.valueOf(e.getMessage()));
            }
        }
        resolved.sort(Comparator.comparing(Code::address));
        for (int i = 1; i < resolved.size(); i++) {
            Code before = resolved.get(i - 1);
            resolved.get(i)
                    .requireAfter(
                            before,
                            resolved.get(i).address().offset()
                                    - before.address().offset());
        }
        List<Method> methods =
                content.methods.values().stream().flatMap(List::stream).toList();
        return new Program(
                target,
                sourceRoot,
                references,
                new Content(content.definitions, methods, content.methodCount, resolved, content.globals));
    }

    /** The encoding of references in the heap, or null if they are raw addresses. */
    public @Nullable ReferenceEncoding references() {
        return references;
    }

    /**
     * Returns the class definitions.
     *
     * @return an immutable list sorted by name, then by loader
     */
    public List<ClassDef> classes() {
        return content.classes;
    }

    /** The definition of a class, or null for an opaque one. */
    public @Nullable ClassDef findDefinition(ClassRef ref) {
        return content.definitions.get(ref);
    }

    /** The size in bytes of a value of {@code type}. */
    public int sizeOf(Type type) {
        return SizeResolver.sizeOf(type, content.definitions::get);
    }

    /**
     * Returns the methods of a class.
     *
     * @param owner the declaring class
     * @return an unmodifiable list sorted by declaration line; empty if the class is not defined
     */
    public List<Method> methods(ClassRef owner) {
        return Collections.unmodifiableList(content.methods.getOrDefault(owner, List.of()));
    }

    /** An exclusive upper bound on {@link Method#id}. */
    public int methodCount() {
        return content.methodCount;
    }

    /**
     * Returns all code ranges.
     *
     * @return an immutable list sorted by address
     */
    public List<Code> code() {
        return content.code;
    }

    /**
     * Returns the code ranges of one class's methods.
     *
     * @param owner the declaring class
     * @return an unmodifiable list sorted by address
     */
    public List<Code> code(ClassRef owner) {
        return Collections.unmodifiableList(content.codeByClass.getOrDefault(owner, List.of()));
    }

    /** The variables that belong to no class, sorted by name. */
    public List<StaticField> globals() {
        return content.globals;
    }
}
