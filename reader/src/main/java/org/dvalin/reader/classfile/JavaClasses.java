package org.dvalin.reader.classfile;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.dvalin.model.Address;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.model.ProgramBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Populates a program from class files, so that a backend reports only bytecode indices and slot locations. A class is
 * defined, with its methods and superclasses, on first use. Thread-safe.
 *
 * <pre>{@code
 * JavaClasses java = new JavaClasses(program, classPath, layout -> layout.field("count", 12));
 * java.code(java.method("shop.Cart", "total", "()I"), Address.symbol("Cart_total"), 0x40, code -> {
 *     code.at(0x00, code.root(), 0);
 *     code.at(0x10, code.root().inline(4, java.method("shop.Cart", "size", "()I")), 0);
 *     code.slot(code.root(), 1, 0x08, 0x20, Location.register(RAX));
 * });
 * }</pre>
 */
public final class JavaClasses {
    private final ProgramBuilder program;
    private final ClassPath classPath;
    private final Consumer<ClassLayout> layout;
    /** For each class, its methods by name and descriptor. */
    private final Map<String, Map<String, BytecodeMethod>> methodsByClass = new ConcurrentHashMap<>();

    /**
     * Creates an importer of class files.
     *
     * @param program receives the classes, methods and code
     * @param classPath the search path for class files
     * @param layout called once for each class, by one thread at a time, to lay out its fields
     */
    public JavaClasses(ProgramBuilder program, ClassPath classPath, Consumer<ClassLayout> layout) {
        this.program = program;
        this.classPath = classPath;
        this.layout = layout;
    }

    /**
     * Defines a class. Call this for each class whose objects a debugger should be able to print.
     *
     * @param className the binary name
     * @return a reference to the class
     * @throws ModelException if the class is not on the class path
     */
    public ClassRef define(String className) {
        getMethods(className);
        return ClassRef.of(className);
    }

    /**
     * Looks up a method by its JVM name, as in {@code method("shop.Cart", "<init>", "(I)V")}.
     *
     * @param className the binary name of the declaring class
     * @param name the method's name in the class file
     * @param descriptor the method descriptor (JVMS 4.3.3)
     * @return the method
     * @throws ModelException if the class or the method is not found
     */
    public BytecodeMethod method(String className, String name, String descriptor) {
        BytecodeMethod method = getMethods(className).get(name + descriptor);
        if (method == null) {
            throw new ModelException(className, "its class file has no method " + name + descriptor);
        }
        return method;
    }

    /**
     * Adds a range of a method's machine code, as {@link ProgramBuilder#code} does.
     *
     * @param method the compiled method
     * @param address the start of the code
     * @param size the size of the code, in bytes
     * @param description adds the rows, slot locations and unwind info
     * @return this object
     * @throws ModelException if the description is invalid
     */
    public JavaClasses code(BytecodeMethod method, Address address, int size, Consumer<BytecodeBuilder> description) {
        program.code(method.method(), address, size, code -> {
            BytecodeBuilder builder = new BytecodeBuilder(code, method, size);
            description.accept(builder);
            builder.resolveVariables();
        });
        return this;
    }

    private Map<String, BytecodeMethod> getMethods(String className) {
        Map<String, BytecodeMethod> methods = methodsByClass.get(className);
        return methods != null ? methods : defineWithSuperclasses(className);
    }

    private synchronized Map<String, BytecodeMethod> defineWithSuperclasses(String className) {
        if (!methodsByClass.containsKey(className)) {
            ClassFile file = classPath.findClass(className);
            if (file == null) {
                throw new ModelException(className, "is not on the class path");
            }
            while (file != null) {
                file = defineClass(file);
            }
        }
        return methodsByClass.getOrDefault(className, Map.of());
    }

    /** Returns the superclass if it is not yet defined, otherwise null. */
    private @Nullable ClassFile defineClass(ClassFile file) {
        String superclass = file.isInterface() ? null : file.superclass();
        boolean isSuperclassDefined = superclass != null && program.isDefined(ClassRef.of(superclass));
        ClassFile next = superclass == null || isSuperclassDefined ? null : classPath.findClass(superclass);
        ClassRef ref = program.defineClass(file.name(), builder -> {
            if (superclass != null && (isSuperclassDefined || next != null)) {
                builder.superclass(ClassRef.of(superclass));
            }
            describeClass(file, builder);
        });
        Map<String, BytecodeMethod> methods = new HashMap<>();
        for (MethodTables tables : file.methods()) {
            Method method = program.defineMethod(ref, tables.displayName(), tables::describeMethod);
            methods.put(tables.name() + tables.descriptor(), new BytecodeMethod(method, tables));
        }
        methodsByClass.put(file.name(), methods);
        return next;
    }

    private void describeClass(ClassFile file, ClassBuilder builder) {
        if (file.isInterface()) {
            builder.kind(ClassDef.Kind.INTERFACE);
        }
        if (file.source() != null) {
            builder.source(file.source());
        }
        ClassLayout classLayout = new ClassLayout(file, builder);
        layout.accept(classLayout);
        classLayout.addFields(program.references());
    }
}
