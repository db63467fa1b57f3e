package org.dvalin.reader.model;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import org.dvalin.reader.dwarf.LineHeader;
import org.jspecify.annotations.Nullable;

/**
 * Finds the source files of classes and methods. For a class without code, GraalVM emits file indices but no line
 * table, so the paths are derived from other attributes.
 */
final class SourceFileResolver {
    private final String sourceRoot;
    /** Maps the offset of a method's declaration to its file, according to the first unit that inlines it. */
    private final Long2ObjectOpenHashMap<String> inlinedSources = new Long2ObjectOpenHashMap<>();

    SourceFileResolver(JavaDeclarationIndex declarations) {
        sourceRoot = declarations.sourceRoot();
        for (JavaUnit unit : declarations.units()) {
            for (AbstractInstance instance : unit.abstractInstances) {
                if (instance.identity() instanceof AbstractInstance.ByReference reference
                        && reference.source() != null) {
                    inlinedSources.putIfAbsent(reference.declaration(), reference.source());
                }
            }
        }
    }

    @Nullable
    String findSourceFile(JavaDeclarationIndex.ClassDies classDies) {
        if (classDies.memberContainers().isEmpty()) {
            return null;
        }
        JavaDie container = classDies.memberContainers().get(0);
        if (container.unit.files.length != 0 || container.fileIndex == JavaDie.ABSENT) {
            return container.unit.getFile(container.fileIndex);
        }
        // The unit is named for the source of its class.
        String name = container.unit.header.getRoot().name();
        String directory = container.unit.header.getRoot().directory();
        return name == null || directory.equals(sourceRoot) ? name : LineHeader.joinPath(directory, name);
    }

    @Nullable
    String findSourceFile(JavaDie method, JavaDie container, JavaDeclarationIndex.ClassDies owner) {
        if (method.unit.files.length != 0) {
            return method.unit.getFile(method.fileIndex);
        }
        String inlinedSource = inlinedSources.get(method.offset);
        return inlinedSource != null || method.fileIndex != container.fileIndex ? inlinedSource : findSourceFile(owner);
    }
}
