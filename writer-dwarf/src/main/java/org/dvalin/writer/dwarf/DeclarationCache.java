package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_class_type;
import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_structure_type;
import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_union_type;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.dvalin.emitter.Emission;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * The strings, types and method headers of an output. Thousands of units may declare the same ones, so each is computed
 * once, by the first thread that needs it.
 */
final class DeclarationCache {
    /** The attributes that all declarations of a method share. */
    static final class MethodHeader {
        final TypeNode.Layout owner;
        final SharedString name;
        final SharedString linkageName;
        final @Nullable TypeNode returnType;
        final SharedString[] variableNames;
        final TypeNode[] variableTypes;

        private MethodHeader(DeclarationCache cache, Method method) {
            owner = cache.getLayout(method.owner());
            name = cache.internString(method.name());
            linkageName = cache.internString(cache.emission.getLinkageName(method));
            boolean isVoid = method.returnType() instanceof Primitive type && type.kind() == Primitive.Kind.VOID;
            returnType = isVoid ? null : cache.getType(method.returnType());
            List<Variable> variables = cache.emission.getVariables(method);
            variableNames = new SharedString[variables.size()];
            variableTypes = new TypeNode[variables.size()];
            for (Variable variable : variables) {
                variableNames[variable.index()] = cache.internString(variable.name());
                variableTypes[variable.index()] = cache.getType(variable.type());
            }
        }
    }

    private final Emission emission;
    private final Program program;
    private final Map<String, SharedString> strings;
    private final Map<Type, TypeNode> types = new ConcurrentHashMap<>();
    private final Map<ClassRef, TypeNode.Layout> layouts = new ConcurrentHashMap<>();

    /** Indexed by method id. Racing threads may each create a header, which is harmless. */
    private final @Nullable MethodHeader[] headers;

    DeclarationCache(Emission emission) {
        this.emission = emission;
        program = emission.program();
        strings = new ConcurrentHashMap<>(2 * program.methodCount());
        headers = new MethodHeader[program.methodCount()];
    }

    SharedString internString(String text) {
        SharedString cached = strings.get(text);
        return cached != null ? cached : strings.computeIfAbsent(text, SharedString::new);
    }

    MethodHeader getHeader(Method method) {
        MethodHeader header = headers[method.id()];
        if (header == null) {
            header = new MethodHeader(this, method);
            headers[method.id()] = header;
        }
        return header;
    }

    TypeNode getType(Type type) {
        TypeNode cached = types.get(type);
        if (cached != null) {
            return cached;
        }
        // This recurses, which computeIfAbsent does not allow.
        TypeNode created = createType(type);
        return Objects.requireNonNullElse(types.putIfAbsent(type, created), created);
    }

    private TypeNode createType(Type type) {
        if (type instanceof Primitive primitive) {
            return new TypeNode.Base(primitive, internString(primitive.name()));
        } else if (type instanceof ClassRef ref) {
            Type aliasedType = getAliasedType(ref);
            return aliasedType != null
                    ? new TypeNode.Alias(ref, internString(ref.name()), getType(aliasedType))
                    : new TypeNode.Pointer(getLayout(ref), Architecture.WORD_SIZE);
        } else if (type instanceof Type.Pointer pointer) {
            return new TypeNode.Pointer(getType(pointer.target()), Architecture.WORD_SIZE);
        } else if (type instanceof Type.Encoded encoded) {
            boolean isDefault = encoded.equals(getDefaultEncoding(encoded.target()));
            TypeNode layout = getType(encoded.target().embedded());
            return new TypeNode.Pointer(
                    new TypeNode.Wrapper(encoded, internString(encoded.name()), layout, isDefault),
                    encoded.encoding().size());
        } else if (type instanceof Type.Array array) {
            return new TypeNode.Array(getType(array.element()), array.length());
        }
        ClassRef target = ((Type.Embedded) type).target();
        return getAliasedType(target) != null ? getType(target) : getLayout(target);
    }

    TypeNode.Layout getLayout(ClassRef ref) {
        TypeNode.Layout cached = layouts.get(ref);
        return cached != null ? cached : layouts.computeIfAbsent(ref, this::createLayout);
    }

    /**
     * When lldb 19 first encounters a class as a declaration without a size, it ignores the field offsets and uses the
     * C++ layout. A size makes gdb create a symbol for the declaration, so it is written only where the layouts differ.
     */
    private TypeNode.Layout createLayout(ClassRef ref) {
        ClassDef definition = getEmittedDefinition(ref);
        int tag = switch (definition == null ? ClassDef.Kind.CLASS : definition.kind()) {
            case CLASS, ALIAS -> DW_TAG_class_type;
            case INTERFACE -> DW_TAG_union_type;
            case STRUCT -> DW_TAG_structure_type;
        };
        int size = definition == null || CppLayout.hasCppFieldOffsets(definition, program)
                ? TypeNode.NO_SIZE
                : definition.size();
        return new TypeNode.Layout(ref, internString(ref.name()), tag, size, getAliasedType(ref) != null);
    }

    /** Returns the wrapper that the class's defining unit defines, or null if it has none. */
    TypeNode.@Nullable Wrapper getDefaultWrapper(ClassRef ref) {
        Type.Encoded encoded = getDefaultEncoding(ref);
        return encoded == null ? null : (TypeNode.Wrapper) ((TypeNode.Pointer) getType(encoded)).target();
    }

    private Type.@Nullable Encoded getDefaultEncoding(ClassRef ref) {
        ClassDef definition = getEmittedDefinition(ref);
        boolean onHeap = definition != null
                && (definition.kind() == ClassDef.Kind.CLASS || definition.kind() == ClassDef.Kind.INTERFACE);
        return onHeap && program.references() != null ? ref.encoded(program.references()) : null;
    }

    /** In lines-only mode, classes other than aliases have only a name. */
    private @Nullable ClassDef getEmittedDefinition(ClassRef ref) {
        return emission.options().isLinesOnly() ? null : program.findDefinition(ref);
    }

    private @Nullable Type getAliasedType(ClassRef ref) {
        ClassDef definition = program.findDefinition(ref);
        return definition == null ? null : definition.aliasOf();
    }
}
