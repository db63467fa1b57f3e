package org.dvalin.reader.model;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dvalin.model.ClassRef;
import org.dvalin.model.ModelException;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.dwarf.Producer;
import org.jspecify.annotations.Nullable;

/** Indexes the declarations of all Java units by offset and by class. */
final class JavaDeclarationIndex {
    /**
     * The DIEs of one class. GraalVM 25 emits its layout in a type unit and its methods in a compile unit.
     *
     * @param layout a class, union, struct or typedef
     * @param memberContainers the DIEs that contain its methods and static fields
     */
    record ClassDies(ClassRef ref, JavaDie layout, List<JavaDie> memberContainers) {}

    private final DwarfFile dwarf;
    private final List<JavaUnit> units;
    private final @Nullable JavaUnit[] unitsByIndex;
    private final Map<ClassRef, ClassDies> classes = new LinkedHashMap<>();
    private final Map<ClassRef, JavaDie> wrappers = new LinkedHashMap<>();
    private final Map<ClassRef, Integer> nameCollisionCounts = new HashMap<>();
    private final Map<JavaDie, JavaDie> staticDefinitions = new HashMap<>();
    private final List<JavaDie> globals = new ArrayList<>();
    private final Set<List<Object>> globalKeys = new HashSet<>();
    /** The most frequent targets of cross-unit references: method declarations and the types of type units. */
    private final Long2ObjectOpenHashMap<JavaDie> crossUnitTargets = new Long2ObjectOpenHashMap<>();

    private final String sourceRoot;

    JavaDeclarationIndex(DwarfFile dwarf, List<JavaUnit> units) {
        this.dwarf = dwarf;
        this.units = units;
        unitsByIndex = new JavaUnit[dwarf.units().size()];
        units.forEach(unit -> unitsByIndex[unit.header.index()] = unit);
        sourceRoot = unifySourceRoot();
        List<JavaDie> structs = new ArrayList<>();
        List<JavaDie> memberContainers = new ArrayList<>();
        Long2ObjectOpenHashMap<JavaUnit> typeUnits = new Long2ObjectOpenHashMap<>();
        for (JavaUnit unit : units) {
            if (isRepeatedTypeUnit(unit, typeUnits)) {
                continue;
            }
            for (JavaDie die : unit.topLevel) {
                classifyDie(die, structs, memberContainers);
            }
            for (int i = 0; !unit.isDvalin && i < unit.dies.size(); i++) {
                JavaDie die = unit.dies.get(i);
                if (die.tag == DW_TAG_subprogram || die.offset == unit.header.typeDie()) {
                    crossUnitTargets.put(die.offset, die);
                }
            }
        }
        // C structs are added last, so that on a name collision the struct is renamed and not the Java class.
        structs.forEach(this::addClass);
        memberContainers.forEach(this::addMemberContainer);
        for (JavaUnit unit : units) {
            for (JavaDie declaration : unit.syntheticClasses) {
                if (classes.containsKey(getDeclaredName(declaration))) {
                    addMemberContainer(declaration);
                } else {
                    addClass(declaration);
                }
            }
        }
    }

    /** GraalVM 25.1 and later write a C type again for each pointer to it and each struct that extends it. */
    private static boolean isRepeatedTypeUnit(JavaUnit unit, Long2ObjectOpenHashMap<JavaUnit> bySignature) {
        JavaUnit first =
                unit.header.type() == DW_UT_type ? bySignature.putIfAbsent(unit.header.signature(), unit) : null;
        return first != null && getLayoutKey(first).equals(getLayoutKey(unit));
    }

    private static List<List<@Nullable Object>> getLayoutKey(JavaUnit unit) {
        return unit.dies.stream()
                .map(die -> Arrays.<@Nullable Object>asList(die.tag, die.name, die.size, die.number))
                .toList();
    }

    /** The model has one source root. Paths in units with another compilation directory are prefixed with it. */
    private String unifySourceRoot() {
        String root = null;
        for (JavaUnit unit : units) {
            if (unit.header.type() != DW_UT_type) {
                String directory = unit.header.getRoot().directory();
                root = root == null ? directory : root;
                for (int i = 0; i < unit.files.length && !directory.equals(root); i++) {
                    String file = unit.files[i];
                    unit.files[i] = file == null ? null : LineHeader.joinPath(directory, file);
                }
            }
        }
        return root == null ? "" : root;
    }

    private void classifyDie(JavaDie die, List<JavaDie> structs, List<JavaDie> memberContainers) {
        switch (die.tag) {
            case DW_TAG_class_type, DW_TAG_union_type, DW_TAG_structure_type -> {
                if (die.isDeclaration
                        && die.artificial
                        && Producer.of(die.unit.header.getRoot()) == Producer.DVALIN_LINES_ONLY
                        && !classes.containsKey(getDeclaredName(die))) {
                    addClass(die);
                } else if (die.isDeclaration) {
                    if (die.specification != DieCursor.NO_OFFSET || !die.children.isEmpty() || die.artificial) {
                        memberContainers.add(die);
                    }
                } else if (die.expression != null) {
                    wrappers.putIfAbsent(getDeclaredName(die), die);
                } else if (die.tag == DW_TAG_structure_type) {
                    structs.add(die);
                } else {
                    addClass(die);
                }
            }
            case DW_TAG_typedef -> {
                // Each unit that dvalin writes repeats the typedefs that it uses.
                if (!die.unit.isDvalin || !classes.containsKey(getDeclaredName(die))) {
                    addClass(die);
                }
            }
            case DW_TAG_variable, DW_TAG_constant -> {
                if (die.specification == DieCursor.NO_OFFSET) {
                    addGlobal(die);
                } else {
                    staticDefinitions.put(resolveReference(die, die.specification), die);
                }
            }
            case DW_TAG_base_type, DW_TAG_unspecified_type, DW_TAG_pointer_type, DW_TAG_array_type -> {}
            default ->
                throw SupportedAttributes.createUnsupportedError(
                        die, SupportedAttributes.getTagName(die.tag) + " outside a class");
        }
    }

    /** Units reference each other's classes by name, so a name collision is resolved with a numeric suffix. */
    private void addClass(JavaDie layout) {
        ClassRef name = getDeclaredName(layout);
        ClassRef ref = name;
        while (classes.containsKey(ref)) {
            ref = new ClassRef(
                    name.loader(), name.name() + "#" + (1 + nameCollisionCounts.merge(name, 1, Integer::sum)));
        }
        layout.ref = ref;
        List<JavaDie> memberContainers = new ArrayList<>(1);
        if (layout.tag == DW_TAG_typedef ? !layout.children.isEmpty() : layout.unit.header.type() != DW_UT_type) {
            memberContainers.add(layout);
        }
        classes.put(ref, new ClassDies(ref, layout, memberContainers));
    }

    /** A type that GraalVM repeats also has its {@code Name.class} constant repeated. */
    private void addGlobal(JavaDie global) {
        if (global.unit.isDvalin
                || global.expression == null
                || globalKeys.add(List.of(global.requireName(), global.type, ByteBuffer.wrap(global.expression)))) {
            globals.add(global);
        }
    }

    private void addMemberContainer(JavaDie container) {
        ClassDies dies = classes.get(resolveClassRef(container));
        if (dies == null) {
            throw SupportedAttributes.createUnsupportedError(
                    container, "members of " + container.name + ", which is defined nowhere");
        }
        // GraalVM for JDK 24 writes the file index in the type unit, although it indexes the compile unit's line table.
        if (container.fileIndex == JavaDie.ABSENT && dies.layout().unit.header.type() == DW_UT_type) {
            container.fileIndex = dies.layout().fileIndex;
        }
        dies.memberContainers().add(container);
    }

    /** Returns the class that a definition or declaration DIE denotes. */
    ClassRef resolveClassRef(JavaDie die) {
        if (die.ref == null) {
            // The signature of a foreign pointer type references the pointee, which has a different name.
            JavaDie layout = die.specification == DieCursor.NO_OFFSET ? null : resolveReference(die, die.specification);
            boolean same = layout != null
                    && layout.tag != DW_TAG_structure_type
                    && die.requireName().equals(layout.name);
            die.ref = same && layout != null && layout.ref != null ? layout.ref : getDeclaredName(die);
        }
        return die.ref;
    }

    static ClassRef getDeclaredName(JavaDie die) {
        try {
            return new ClassRef(die.loader, die.requireName());
        } catch (ModelException e) {
            throw die.createError(String.valueOf(e.getMessage()));
        }
    }

    JavaDie resolveReference(JavaDie from, long offset) {
        return resolveReference(from.unit, from.offset, offset);
    }

    /** Returns the DIE at {@code offset}, which the DIE at {@code referrer} references. */
    JavaDie resolveReference(JavaUnit from, long referrer, long offset) {
        boolean isInSameUnit = offset >= from.header.offset() && offset < from.header.end();
        JavaDie die = isInSameUnit ? from.findDie(offset) : crossUnitTargets.get(offset);
        if (die == null && !isInSameUnit && offset >= 0) {
            JavaUnit unit = unitsByIndex[dwarf.requireUnit(offset).index()];
            die = unit == null ? null : unit.findDie(offset);
        }
        if (die == null) {
            throw from.createError(
                    referrer, "refers to 0x" + Long.toHexString(offset) + ", where no Java declaration is");
        }
        return die;
    }

    List<JavaUnit> units() {
        return units;
    }

    List<ClassDies> classes() {
        return List.copyOf(classes.values());
    }

    /** The wrapper classes that encoded references point to, by name. */
    Map<ClassRef, JavaDie> wrappers() {
        return wrappers;
    }

    /** Returns the DIE that specifies a static field's location, or null. */
    @Nullable
    JavaDie findDefinition(JavaDie staticField) {
        return staticDefinitions.get(staticField);
    }

    List<JavaDie> globals() {
        return globals;
    }

    String sourceRoot() {
        return sourceRoot;
    }
}
