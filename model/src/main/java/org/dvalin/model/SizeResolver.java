package org.dvalin.model;

import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Derives unspecified class sizes, and limits the nesting depth of contained classes. */
final class SizeResolver {
    private static final int MAX_NESTING = 1000;

    private final Map<ClassRef, ClassDef> classes;
    /** The length of the longest chain of classes contained in a class. It does not depend on the visiting order. */
    private final Object2IntMap<ClassRef> heights = new Object2IntOpenHashMap<>();

    private SizeResolver(Map<ClassRef, ClassDef> classes) {
        this.classes = classes;
    }

    /** Replaces each definition in {@code classes} that has no size yet. */
    static void resolveAll(Map<ClassRef, ClassDef> classes) {
        SizeResolver resolver = new SizeResolver(classes);
        classes.values().forEach(definition -> resolver.resolve(definition, 0));
    }

    /** The size of a value in bytes. A class that is undefined or has no size yet counts as empty. */
    static int sizeOf(Type type, Function<ClassRef, @Nullable ClassDef> classes) {
        if (type instanceof Primitive primitive) {
            return primitive.size();
        } else if (type instanceof Type.Encoded encoded) {
            return encoded.encoding().size();
        } else if (type instanceof Type.Array array) {
            return requireIntSize(type, (long) Math.max(0, array.length()) * sizeOf(array.element(), classes));
        }
        ClassDef contained = findContainedClass(type, classes);
        if (contained != null) {
            return Math.max(0, contained.size());
        }
        return type instanceof Type.Embedded ? 0 : Architecture.WORD_SIZE;
    }

    private static @Nullable ClassDef findContainedClass(Type type, Function<ClassRef, @Nullable ClassDef> classes) {
        if (type instanceof Type.Array array) {
            return findContainedClass(array.element(), classes);
        } else if (type instanceof Type.Embedded embedded) {
            return classes.apply(embedded.target());
        }
        ClassDef named = type instanceof ClassRef ref ? classes.apply(ref) : null;
        return named != null && named.aliasOf() != null ? named : null;
    }

    /** Returns the height of a class that is contained in {@code depth} others. */
    private int resolve(ClassDef definition, int depth) {
        int height = heights.getOrDefault(definition.ref(), -1);
        if (depth + Math.max(0, height) > MAX_NESTING) {
            throw new ModelException(
                    definition.ref(), "it contains itself, or types nest deeper than the limit of " + MAX_NESTING);
        }
        if (height >= 0) {
            return height;
        }
        Type base = definition.superclass() != null ? definition.superclass().embedded() : definition.aliasOf();
        height = base == null ? 0 : resolveContained(base, depth);
        for (Field field : definition.fields()) {
            height = Math.max(height, resolveContained(field.type(), depth));
        }
        if (definition.size() == ClassDef.DERIVED_SIZE) {
            long size = base == null ? 0 : sizeOf(base, classes::get);
            for (Field field : definition.fields()) {
                size = Math.max(size, (long) field.offset() + sizeOf(field.type(), classes::get));
            }
            classes.put(definition.ref(), definition.withSize(requireIntSize(definition.ref(), size)));
        }
        heights.put(definition.ref(), height);
        return height;
    }

    private int resolveContained(Type type, int depth) {
        ClassDef contained = findContainedClass(type, classes::get);
        return contained == null ? 0 : resolve(contained, depth + 1) + 1;
    }

    private static int requireIntSize(Type type, long size) {
        if (size > Integer.MAX_VALUE) {
            throw new ModelException(type, "larger than the limit of 2 GiB");
        }
        return (int) size;
    }
}
