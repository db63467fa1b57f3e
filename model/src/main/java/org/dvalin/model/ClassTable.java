package org.dvalin.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The classes of a program under construction. Rejects a class that contains itself, and derives sizes. */
final class ClassTable {
    private final Map<ClassRef, ClassDef> definitions = new ConcurrentHashMap<>();
    /** Only a class that another class already extends, embeds or aliases can close a cycle. */
    private final Set<ClassRef> containedClasses = new HashSet<>();

    private final List<ClassDef> checkedClasses = new ArrayList<>();

    @Nullable
    ClassDef get(ClassRef ref) {
        return definitions.get(ref);
    }

    synchronized void add(ClassDef definition, boolean checkFields) {
        ClassRef ref = definition.ref();
        if (definitions.containsKey(ref)) {
            throw new ModelException(ref, "the class is defined twice");
        }
        List<ClassRef> parts = listContainedClasses(definition);
        if (containedClasses.contains(ref) || parts.contains(ref)) {
            requireAcyclic(definition);
        }
        containedClasses.addAll(parts);
        definitions.put(ref, definition);
        if (checkFields) {
            checkedClasses.add(definition);
        }
    }

    private void requireAcyclic(ClassDef start) {
        Set<ClassRef> seen = new HashSet<>();
        Deque<ClassDef> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            ClassDef outer = pending.pop();
            for (ClassRef part : listContainedClasses(outer)) {
                if (part.equals(start.ref())) {
                    throw new ModelException(
                            part, "cycle: it extends, embeds or aliases itself, through " + outer.ref());
                }
                ClassDef inner = definitions.get(part);
                // An alias may point to a class that references it. Of such cycles, only a chain of aliases is
                // infinite.
                boolean follows = inner != null
                        && (inner.aliasOf() != null || outer.aliasOf() == null || isEmbedded(outer.aliasOf()));
                if (inner != null && follows && seen.add(part)) {
                    pending.push(inner);
                }
            }
        }
    }

    private static List<ClassRef> listContainedClasses(ClassDef definition) {
        List<ClassRef> parts = new ArrayList<>();
        if (definition.superclass() != null) {
            parts.add(definition.superclass());
        }
        for (Field field : definition.fields()) {
            if (unwrapType(field.type(), false) instanceof Type.Embedded embedded) {
                parts.add(embedded.target());
            }
        }
        if (definition.aliasOf() != null) {
            Type target = unwrapType(definition.aliasOf(), true);
            if (target instanceof Type.Embedded embedded) {
                parts.add(embedded.target());
            } else if (target instanceof ClassRef ref) {
                parts.add(ref);
            }
        }
        return parts;
    }

    private static boolean isEmbedded(Type type) {
        return unwrapType(type, false) instanceof Type.Embedded;
    }

    private static Type unwrapType(Type type, boolean throughPointers) {
        if (type instanceof Type.Array array) {
            return unwrapType(array.element(), throughPointers);
        }
        return throughPointers && type instanceof Type.Pointer pointer ? unwrapType(pointer.target(), true) : type;
    }

    /** Returns the definitions with their sizes resolved. */
    synchronized Map<ClassRef, ClassDef> resolveSizes() {
        Map<ClassRef, ClassDef> sized = new HashMap<>(definitions);
        SizeResolver.resolveAll(sized);
        // The size of an embedded class or an alias is known only now.
        for (ClassDef definition : checkedClasses) {
            definition
                    .fields()
                    .forEach(field -> ClassBuilder.requireInside(
                            definition.ref(), definition.size(), field, SizeResolver.sizeOf(field.type(), sized::get)));
        }
        return sized;
    }
}
