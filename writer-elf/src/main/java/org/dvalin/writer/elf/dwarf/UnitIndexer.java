package org.dvalin.writer.elf.dwarf;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.dvalin.emitter.LinkageNames;
import org.dvalin.emitter.Unit;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Code;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.StaticField;
import org.dvalin.model.Type;
import org.dvalin.writer.dwarf.EncodedUnit;
import org.dvalin.writer.elf.index.GdbIndex;
import org.dvalin.writer.elf.index.GdbIndex.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Adds Java units to {@code .gdb_index}: a method under each unit that has its code, and a type under one that defines
 * it.
 */
final class UnitIndexer {
    private final GdbIndex index;
    private final ToLongFunction<String> symbols;
    private final GdbIndex.@Nullable Name[] methodNames;
    private final Set<Type> indexedTypes = new HashSet<>();
    private final Set<String> indexedLoaders = new HashSet<>();

    UnitIndexer(GdbIndex index, Program program, ToLongFunction<String> symbols) {
        this.index = index;
        this.symbols = symbols;
        methodNames = new GdbIndex.Name[program.methodCount()];
    }

    void addUnit(EncodedUnit encoded, long offset, long size) {
        index.beginUnit(offset, size);
        Unit unit = encoded.unit();
        for (Unit.CodeRange range : encoded.addressRanges()) {
            long start = range.start().resolve(symbols).offset();
            index.addAddressRange(start, start + range.size());
        }
        unit.classes().forEach(this::addClass);
        encoded.types().forEach(this::addType);
        unit.globals()
                .forEach(global -> index.internName(List.of(global.name())).add(Kind.VARIABLE));
        for (Code code : unit.code()) {
            addMethod(code.method());
        }
        encoded.callees().forEach(this::addMethod);
    }

    private void addClass(ClassDef definition) {
        ClassRef ref = definition.ref();
        if (!ref.loader().isEmpty() && indexedLoaders.add(ref.loader())) {
            index.internName(List.of(ref.loader())).add(Kind.CLASS);
        }
        if (definition.aliasOf() == null) {
            getLoaderQualifiedName(ref, ref.name()).add(Kind.CLASS);
        }
        for (StaticField field : definition.statics()) {
            if (field.location() != null) {
                getMemberName(ref, field.name()).add(Kind.VARIABLE);
            }
        }
    }

    private void addType(Type type) {
        if (!indexedTypes.add(type)) {
            return;
        }
        if (type instanceof Primitive primitive) {
            index.addBaseType(primitive.name());
        } else if (type instanceof Type.Encoded encoded) {
            getLoaderQualifiedName(encoded.target(), encoded.name()).add(Kind.CLASS);
        } else if (type instanceof ClassRef alias) {
            getLoaderQualifiedName(alias, alias.name()).add(Kind.STATIC_TYPE);
        }
    }

    private void addMethod(Method method) {
        GdbIndex.Name name = methodNames[method.id()];
        if (name == null) {
            name = getMemberName(method.owner(), method.name());
            methodNames[method.id()] = name;
        }
        name.add(Kind.FUNCTION);
        // An anonymous class's constructor has a numeric name, which gdb displays and looks up in its escaped form.
        String escapedName = LinkageNames.escapeIdentifier(method.name());
        if (!escapedName.equals(method.name())) {
            getMemberName(method.owner(), escapedName).add(Kind.FUNCTION);
        }
    }

    /** Returns the index entry for {@code parts}, qualified by the namespace of the class's loader if it has one. */
    private GdbIndex.Name getLoaderQualifiedName(ClassRef ref, String... parts) {
        List<String> qualified = new ArrayList<>(List.of(parts));
        if (!ref.loader().isEmpty()) {
            qualified.add(0, ref.loader());
        }
        return index.internName(qualified);
    }

    private GdbIndex.Name getMemberName(ClassRef owner, String name) {
        return getLoaderQualifiedName(owner, owner.name(), name);
    }
}
