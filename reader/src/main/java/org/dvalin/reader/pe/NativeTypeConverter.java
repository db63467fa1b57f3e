package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.*;
import static org.dvalin.reader.dwarf.DeclarationNode.ABSENT;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/** Converts C, C++ and Go types to the model's types, stripping qualifiers and typedefs. Not thread-safe. */
final class NativeTypeConverter {
    private static final int MAX_NESTING = 200;
    private static final Primitive RAW_BYTE = new Primitive("unsigned char", Primitive.Kind.UNSIGNED_CHARACTER, 1);

    private final NativeDeclarationIndex declarations;
    private final ProgramBuilder program;
    private final UnsupportedConstructCounter unsupported;
    /** Each unit repeats the classes of its headers. Those with equal layout keys are merged. */
    private final Map<List<@Nullable Object>, ClassRef> classesByLayoutKey = new HashMap<>();

    private final Map<String, Integer> nameUseCounts = new HashMap<>();
    private final Set<String> incompleteNames = new HashSet<>();

    NativeTypeConverter(
            NativeDeclarationIndex declarations, ProgramBuilder program, UnsupportedConstructCounter unsupported) {
        this.declarations = declarations;
        this.program = program;
        this.unsupported = unsupported;
    }

    void defineAll() {
        List<NativeDie> classes = new ArrayList<>();
        List<NativeDie> typedefs = new ArrayList<>();
        for (NativeUnit unit : declarations.units()) {
            for (NativeDie die : unit.declarations()) {
                if (die.isRecord() && die.isDeclaration) {
                    incompleteNames.add(getQualifiedName(die));
                } else if (die.isRecord()) {
                    ClassRef ref = classesByLayoutKey.computeIfAbsent(createLayoutKey(die), layoutKey -> {
                        classes.add(die);
                        return createUniqueRef(getQualifiedName(die));
                    });
                    die.resolvedType = ref.embedded();
                } else if (die.tag == DW_TAG_typedef && die.name != null) {
                    typedefs.add(die);
                }
            }
        }
        for (NativeDie die : classes) {
            program.defineClass(
                    ((Type.Embedded) resolveType(die, 0)).target(), builder -> describeRecord(die, builder));
        }
        for (NativeDie die : typedefs) {
            String name = getQualifiedName(die);
            Type type = resolveType(die, 0);
            if (!nameUseCounts.containsKey(name) && !incompleteNames.contains(name) && !type.equals(Primitive.VOID)) {
                program.defineClass(createUniqueRef(name), builder -> builder.aliasOf(type));
            }
        }
    }

    /** Returns a reference with {@code name}, or with a numeric suffix on a name collision. */
    ClassRef createUniqueRef(String name) {
        int count = nameUseCounts.merge(name, 1, Integer::sum);
        return count == 1 ? ClassRef.of(name) : createUniqueRef(name + "#" + count);
    }

    /** As {@link #createUniqueRef}, for a unit's class, which must not collide with an incomplete type either. */
    ClassRef createUniqueUnitRef(String name) {
        return createUniqueRef(incompleteNames.contains(name) ? name + "#" : name);
    }

    private String getQualifiedName(NativeDie die) {
        NativeDie namingDie = declarations.findNamingDie(die);
        return declarations.formatScopePrefix(namingDie) + (namingDie.name != null ? namingDie.name : "<unnamed>");
    }

    /** The key is a list, because a string would copy a long type name for each member of that type. */
    private List<@Nullable Object> createLayoutKey(NativeDie record) {
        List<@Nullable Object> key = new ArrayList<>();
        Collections.addAll(key, getQualifiedName(record), record.file, record.line, record.tag, record.size);
        for (NativeDie member : record.children) {
            if (member.tag == DW_TAG_member || member.tag == DW_TAG_inheritance) {
                Collections.addAll(key, member.number, member.name);
                NativeDie type = declarations.findDie(member.type);
                for (int step = 0; type != null && step < MAX_NESTING; step++, type = declarations.findDie(type.type)) {
                    Collections.addAll(key, type.tag, type.name != null ? type.name : type.line);
                }
            }
        }
        return key;
    }

    private void describeRecord(NativeDie record, ClassBuilder builder) {
        boolean union = record.tag == DW_TAG_union_type;
        builder.uncheckedFields()
                .kind(
                        union
                                ? ClassDef.Kind.INTERFACE
                                : record.tag == DW_TAG_class_type ? ClassDef.Kind.CLASS : ClassDef.Kind.STRUCT);
        builder.size(Math.max(0, record.size));
        if (record.file != null) {
            builder.source(record.file);
        }
        boolean hasBase = false;
        int unnamed = 0;
        for (NativeDie member : record.children) {
            boolean base = member.tag == DW_TAG_inheritance;
            if (member.tag == DW_TAG_variant_part || member.bitField || (base && member.number == ABSENT)) {
                unsupported.add(UnsupportedConstructCounter.Kind.MEMBERS);
            } else if ((base || member.tag == DW_TAG_member) && !member.isDeclaration && member.number != ABSENT) {
                Type type = getType(member);
                String name = member.name;
                if (base && type instanceof Type.Embedded parent) {
                    // The model has one superclass. Further bases become fields under their own names.
                    name = parent.target().name();
                    if (!hasBase && member.number == 0) {
                        hasBase = true;
                        builder.superclass(parent.target());
                        continue;
                    }
                }
                if (!type.equals(Primitive.VOID)) {
                    builder.field(name != null ? name : "__unnamed" + ++unnamed, type, member.number);
                }
            }
        }
    }

    /** The type of a member, variable or result. */
    Type getType(NativeDie die) {
        return resolveType(declarations.findTypeDie(die), 0);
    }

    /** Returns the class that a DIE defines or declares, or null if no unit defines it. */
    @Nullable
    ClassRef findClass(@Nullable NativeDie die) {
        return die != null
                        && die.isRecord()
                        && resolveType(die, 0) instanceof Type.Embedded embedded
                        && program.isDefined(embedded.target())
                ? embedded.target()
                : null;
    }

    private Type resolveType(@Nullable NativeDie die, int depth) {
        if (die == null) {
            return Primitive.VOID;
        }
        if (die.resolvedType == null) {
            // Go allows a type that is a pointer to itself.
            die.resolvedType = depth > MAX_NESTING ? Primitive.VOID : convertType(die, depth + 1);
        }
        return die.resolvedType;
    }

    private Type convertType(NativeDie die, int depth) {
        NativeDie target = declarations.findDie(die.type);
        return switch (die.tag) {
            case DW_TAG_base_type -> convertPrimitive(die);
            case DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type, DW_TAG_restrict_type, DW_TAG_atomic_type ->
                resolveType(target, depth);
            case DW_TAG_pointer_type, DW_TAG_reference_type, DW_TAG_rvalue_reference_type ->
                resolveType(target, depth).pointer();
            case DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type -> {
                NativeDie definition = declarations.findDie(die.specification);
                yield definition != null
                        ? resolveType(definition, depth)
                        : ClassRef.of(getQualifiedName(die)).embedded();
            }
            case DW_TAG_array_type -> convertArray(die, resolveType(target, depth));
            case DW_TAG_enumeration_type -> {
                unsupported.add(UnsupportedConstructCounter.Kind.ENUMERATIONS);
                yield target != null
                        ? resolveType(target, depth)
                        : convertPrimitive("enum", Primitive.Kind.SIGNED, die.size);
            }
            // In Go, a function type is a pointer type.
            case DW_TAG_subroutine_type -> die.size == ABSENT ? Primitive.VOID : Primitive.VOID.pointer();
            case DW_TAG_unspecified_type -> Primitive.VOID;
            default -> createByteArray(die.size == ABSENT ? Architecture.WORD_SIZE : die.size);
        };
    }

    private Type convertPrimitive(NativeDie die) {
        String name = die.name != null ? die.name : "<unnamed>";
        return switch (die.number) {
            case DW_ATE_boolean -> convertPrimitive(name, Primitive.Kind.BOOLEAN, die.size);
            case DW_ATE_signed -> convertPrimitive(name, Primitive.Kind.SIGNED, die.size);
            case DW_ATE_unsigned, DW_ATE_address -> convertPrimitive(name, Primitive.Kind.UNSIGNED, die.size);
            case DW_ATE_signed_char -> convertPrimitive(name, Primitive.Kind.SIGNED_CHARACTER, die.size);
            case DW_ATE_unsigned_char, DW_ATE_UTF ->
                convertPrimitive(name, Primitive.Kind.UNSIGNED_CHARACTER, die.size);
            case DW_ATE_float ->
                die.size > Long.BYTES
                        ? createByteArray(die.size)
                        : convertPrimitive(name, Primitive.Kind.FLOAT, die.size);
            default -> createByteArray(die.size);
        };
    }

    private Type convertPrimitive(String name, Primitive.Kind kind, long size) {
        return size >= 1 && size <= 2 * Long.BYTES ? new Primitive(name, kind, (int) size) : createByteArray(size);
    }

    private Type createByteArray(long size) {
        unsupported.add(UnsupportedConstructCounter.Kind.TYPES);
        return new Type.Array(RAW_BYTE, (int) size);
    }

    private Type convertArray(NativeDie die, Type element) {
        Type type = element.equals(Primitive.VOID) ? RAW_BYTE : element;
        for (int i = Math.min(MAX_NESTING, die.children.size()) - 1; i >= 0; i--) {
            if (die.children.get(i).tag == DW_TAG_subrange_type) {
                type = new Type.Array(type, die.children.get(i).number);
            }
        }
        return type;
    }
}
