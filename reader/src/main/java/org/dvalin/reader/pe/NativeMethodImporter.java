package org.dvalin.reader.pe;

import static org.dvalin.formats.dwarf.Dwarf.*;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.Primitive;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.LineHeader;
import org.dvalin.reader.dwarf.UnitRoot;
import org.dvalin.reader.model.OriginResolver;
import org.jspecify.annotations.Nullable;

/**
 * Defines a method for each function. A non-member function belongs to a class for its unit, which is an alias of void:
 * it defines no type and does not qualify its members' names. Not thread-safe.
 */
final class NativeMethodImporter {
    private final NativeDeclarationIndex declarations;
    private final NativeTypeConverter types;
    private final ProgramBuilder program;
    private final UnsupportedConstructCounter unsupported;
    private final Map<String, ClassRef> unitClasses = new HashMap<>();
    /** Each unit repeats the inline functions of its headers. */
    private final Map<Description, Method> methods = new HashMap<>();

    private record Local(Variable.Kind kind, String name, Type type, int line) {}

    private record Description(
            @Nullable ClassRef owner,
            String name,
            @Nullable String linkageName,
            @Nullable String file,
            int line,
            Type returnType,
            List<Local> variables) {}

    /** A method, and its variables by the offsets of their DIEs in one unit. */
    private final class Function implements OriginResolver.Origin {
        private final Method method;
        private final Long2ObjectMap<Variable> variables = new Long2ObjectOpenHashMap<>(4);

        Function(Method method, List<NativeDie> variableDies) {
            this.method = method;
            for (int i = 0; i < variableDies.size(); i++) {
                variables.put(variableDies.get(i).offset, method.variables().get(i));
            }
        }

        @Override
        public Method method() {
            return method;
        }

        @Override
        public @Nullable Variable resolveVariable(DieCursor die) {
            NativeDie nativeDie = declarations.findDie(
                    die.has(DW_AT_abstract_origin) ? die.getReference(DW_AT_abstract_origin) : die.offset());
            Variable variable =
                    nativeDie == null ? null : variables.get(declarations.resolveAbstractOrigin(nativeDie).offset);
            if (variable == null) {
                unsupported.add(UnsupportedConstructCounter.Kind.VARIABLES);
            }
            return variable;
        }
    }

    NativeMethodImporter(
            NativeDeclarationIndex declarations,
            NativeTypeConverter types,
            ProgramBuilder program,
            UnsupportedConstructCounter unsupported) {
        this.declarations = declarations;
        this.types = types;
        this.program = program;
        this.unsupported = unsupported;
    }

    /** Sets the {@link NativeDie#origin} of a subprogram. */
    void defineMethod(NativeDie instance) {
        NativeDie function = declarations.resolveAbstractOrigin(instance);
        if (function.origin == null) {
            List<NativeDie> variables = new ArrayList<>();
            for (int tag : new int[] {DW_TAG_formal_parameter, DW_TAG_variable}) {
                function.children.stream()
                        .filter(child -> child.tag == tag && !child.isDeclaration)
                        // With LTO, MinGW's gcc writes variables that have a location and nothing else.
                        .filter(child -> child.name != null || declarations.findTypeDie(child) != null)
                        .forEach(variables::add);
            }
            Method method = methods.computeIfAbsent(
                    describeMethod(function, variables), description -> defineMethod(description, function));
            function.origin = new Function(method, variables);
        }
        instance.origin = function.origin;
    }

    private Description describeMethod(NativeDie function, List<NativeDie> variableDies) {
        NativeDie namingDie = declarations.findNamingDie(function);
        ClassRef owner = types.findClass(namingDie.parent);
        String linkageName = declarations.findInheritedAttribute(function, nativeDie -> nativeDie.linkageName);
        String name = namingDie.name != null ? namingDie.name : linkageName != null ? linkageName : "<unnamed>";
        List<Local> variables = new ArrayList<>();
        for (NativeDie nativeDie : variableDies) {
            boolean parameter = nativeDie.tag == DW_TAG_formal_parameter;
            boolean receiver = parameter && variables.isEmpty() && nativeDie.artificial && owner != null;
            variables.add(new Local(
                    receiver ? Variable.Kind.RECEIVER : parameter ? Variable.Kind.PARAMETER : Variable.Kind.LOCAL,
                    nativeDie.name != null ? nativeDie.name : "__unnamed" + (variables.size() + 1),
                    types.getType(nativeDie),
                    nativeDie.line));
        }
        return new Description(
                owner,
                owner != null ? name : declarations.formatScopePrefix(namingDie) + name,
                linkageName,
                declarations.findInheritedAttribute(function, nativeDie -> nativeDie.file),
                Objects.requireNonNullElse(
                        declarations.findInheritedAttribute(
                                function, nativeDie -> nativeDie.line == 0 ? null : nativeDie.line),
                        0),
                types.getType(function),
                variables);
    }

    private Method defineMethod(Description description, NativeDie function) {
        ClassRef owner = description.owner != null
                ? description.owner
                : getUnitClass(declarations.getUnit(function).unit.getRoot());
        return program.defineMethod(owner, description.name, builder -> describeMethod(description, builder));
    }

    private void describeMethod(Description description, MethodBuilder builder) {
        String symbol = description.linkageName != null ? description.linkageName : description.name;
        builder.source(description.file)
                .line(description.line)
                .returns(description.returnType)
                .linkageName(symbol);
        description.variables.forEach(local -> builder.variable(local.kind, local.name, local.type, local.line));
        // Units may declare different locals for one function, and the model distinguishes methods by signature.
        if (program.findMethod(builder.signature()) != null) {
            builder.linkageName(symbol + "#" + methods.size());
        }
    }

    private ClassRef getUnitClass(UnitRoot unit) {
        String name = unit.name() == null || unit.name().isEmpty() ? "<unnamed>" : unit.name();
        return unitClasses.computeIfAbsent(
                LineHeader.joinPath(unit.directory(), name),
                path -> program.defineClass(
                        types.createUniqueUnitRef(name),
                        c -> c.aliasOf(Primitive.VOID).source(path)));
    }
}
