package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.Unit;
import org.dvalin.model.Access;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Field;
import org.dvalin.model.Method;
import org.dvalin.model.StaticField;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;

/**
 * Writes a unit's declarations: its own classes in full, and the inlined methods of other classes. Types come first,
 * because a backward reference takes one or two bytes and a forward reference takes four.
 */
final class DeclarationDieWriter {
    private final Emission emission;
    private final DeclarationCache cache;
    private final DieWriter dies;
    private final LocationExpressionEncoder expressions;
    private final FileTable files;
    private final MethodDieTable methods;
    private final TypeDieWriter types;

    /** The return and variable types, in the order in which the methods are written. */
    private final ArrayDeque<DieLabel> methodTypes = new ArrayDeque<>();

    DeclarationDieWriter(Emission emission, DeclarationCache cache, UnitWriters unit, MethodDieTable methods) {
        this.emission = emission;
        this.cache = cache;
        dies = unit.dies();
        expressions = unit.expressions();
        files = unit.files();
        this.methods = methods;
        types = new TypeDieWriter(
                emission.program(),
                dies,
                expressions,
                16 + 2 * methods.callees().size());
    }

    /** Returns the types other than classes that the unit defines by name. */
    List<Type> writeDeclarations(Unit unit) {
        Map<ClassRef, List<Method>> externalCallees =
                new LinkedHashMap<>(2 * methods.callees().size());
        for (Method callee : methods.callees()) {
            externalCallees
                    .computeIfAbsent(cache.getHeader(callee).owner.ref(), owner -> new ArrayList<>(2))
                    .add(callee);
        }
        for (ClassDef definition : unit.classes()) {
            if (!isUnion(cache.getLayout(definition.ref()))) {
                externalCallees.remove(definition.ref());
            }
        }

        externalCallees.values().forEach(callees -> callees.forEach(this::prepareTypes));
        unit.classes().forEach(this::prepareTypes);
        unit.globals().forEach(global -> getTypeDie(global.type()));

        externalCallees.values().forEach(this::writeAbstractInstances);
        unit.classes().forEach(this::writeClass);
        unit.globals().forEach(this::writeGlobal);
        types.declareRemainingTypes();
        return types.defined();
    }

    private DieLabel getTypeDie(Type type) {
        return types.getOrWriteDie(cache.getType(type));
    }

    private void prepareTypes(ClassDef definition) {
        getTypeDie(definition.ref().embedded());
        if (definition.superclass() != null) {
            getTypeDie(definition.superclass().embedded());
        }
        definition.fields().forEach(field -> getTypeDie(field.type()));
        definition.statics().forEach(field -> getTypeDie(field.type()));
        emission.getMethods(definition.ref()).forEach(this::prepareTypes);
    }

    private void prepareTypes(Method method) {
        DeclarationCache.MethodHeader header = cache.getHeader(method);
        if (header.returnType != null) {
            methodTypes.add(types.getOrWriteDie(header.returnType));
        }
        for (TypeNode type : header.variableTypes) {
            methodTypes.add(types.getOrWriteDie(type));
        }
    }

    /**
     * elfutils does not search a union for an abstract instance, so those of an interface are also declared in a class.
     */
    private static boolean isUnion(TypeNode.Layout layout) {
        return layout.tag() == DW_TAG_union_type;
    }

    /** Declares a class with those of its methods that this unit inlines. */
    private void writeAbstractInstances(List<Method> callees) {
        TypeNode.Layout owner = cache.getHeader(callees.get(0)).owner;
        if (isUnion(owner)) {
            types.beginLoaderNamespace(owner.ref());
            dies.begin(DW_TAG_class_type).string(DW_AT_name, owner.name());
            dies.flag(DW_AT_declaration, true).end(true);
        } else {
            types.beginDeclaration(owner).end(true);
        }
        callees.forEach(callee -> writeMethod(callee, false));
        Set<SharedString> stubbedNames = new HashSet<>(2 * callees.size());
        for (Method callee : callees) {
            SharedString name = cache.getHeader(callee).name;
            if (stubbedNames.add(name)) {
                writeIndexStub(name);
            }
        }
        dies.endChildren();
        types.endLoaderNamespace(owner.ref());
    }

    /**
     * Makes gdb's index list this unit under a method's name, so that a breakpoint finds the inlined calls here. The
     * abstract instance itself is a declaration, which the index skips: sorting its long linkage name again for every
     * unit would take gdb longer than all the rest of loading the file.
     */
    private void writeIndexStub(SharedString name) {
        dies.begin(DW_TAG_subprogram)
                .string(DW_AT_name, name)
                .flag(DW_AT_external, true)
                .flag(DW_AT_artificial, true)
                .end(false);
    }

    private void writeClass(ClassDef definition) {
        ClassRef ref = definition.ref();
        List<Method> declared = emission.getMethods(ref);
        types.beginClass(cache.getLayout(ref));
        if (definition.aliasOf() != null || emission.options().isLinesOnly()) {
            dies.flag(DW_AT_declaration, true).flag(DW_AT_artificial, true);
        } else {
            dies.number(DW_AT_byte_size, definition.size());
        }
        if (definition.source() != null) {
            dies.number(DW_AT_decl_file, files.getIndex(definition.source()));
        }
        boolean hasMembers = definition.superclass() != null
                || !(definition.fields().isEmpty() && definition.statics().isEmpty() && declared.isEmpty());
        dies.end(hasMembers);
        if (definition.superclass() != null) {
            types.writeInheritance(getTypeDie(definition.superclass().embedded()));
        }
        for (Field field : definition.fields()) {
            beginMember(field.name(), field.type(), field.access());
            dies.number(DW_AT_data_member_location, field.offset()).end(false);
        }
        int[] statics =
                definition.statics().stream().mapToInt(this::declareStatic).toArray();
        declared.forEach(method -> writeMethod(method, true));
        if (hasMembers) {
            dies.endChildren();
        }
        for (int i = 0; i < statics.length; i++) {
            StaticField field = definition.statics().get(i);
            if (field.location() != null) {
                dies.begin(DW_TAG_variable).reference(DW_AT_specification, statics[i]);
                dies.expression(DW_AT_location, expressions.ofStatic(field.location()))
                        .end(false);
            }
        }
        types.endLoaderNamespace(ref);
        TypeNode.Wrapper wrapper = cache.getDefaultWrapper(ref);
        if (wrapper != null) {
            types.defineWrapper(wrapper);
        }
    }

    private int declareStatic(StaticField field) {
        int offset = dies.offset();
        beginMember(field.name(), field.type(), field.access());
        dies.flag(DW_AT_external, true).flag(DW_AT_declaration, true).end(false);
        return offset;
    }

    private void beginMember(String name, Type type, Access access) {
        dies.begin(DW_TAG_member).string(DW_AT_name, name).reference(DW_AT_type, getTypeDie(type));
        dies.number(DW_AT_accessibility, encodeAccess(access));
    }

    private static int encodeAccess(Access access) {
        return switch (access) {
            case PUBLIC -> DW_ACCESS_public;
            case PROTECTED -> DW_ACCESS_protected;
            case PRIVATE -> DW_ACCESS_private;
        };
    }

    private void writeGlobal(StaticField global) {
        dies.begin(DW_TAG_variable).string(DW_AT_name, global.name());
        dies.reference(DW_AT_type, getTypeDie(global.type())).flag(DW_AT_external, true);
        if (global.location() != null) {
            dies.expression(DW_AT_location, expressions.ofStatic(global.location()));
        }
        dies.end(false);
    }

    /**
     * The DIE of a method that the unit inlines is also its abstract instance. Its accessibility and the lines of its
     * variables are written only in the defining unit.
     */
    private void writeMethod(Method method, boolean inDefiningUnit) {
        DeclarationCache.MethodHeader header = cache.getHeader(method);
        boolean isOrigin = !inDefiningUnit || !methods.isInlined(method) || !isUnion(header.owner);
        if (isOrigin) {
            methods.recordMethod(method, dies.offset());
        }
        dies.begin(DW_TAG_subprogram).string(DW_AT_name, header.name);
        dies.string(DW_AT_linkage_name, header.linkageName);
        int file = method.source() == null ? 0 : files.getIndex(method.source());
        addDeclarationCoordinates(file, method.line());
        if (header.returnType != null) {
            dies.reference(DW_AT_type, methodTypes.remove());
        }
        if (inDefiningUnit) {
            dies.number(DW_AT_accessibility, encodeAccess(method.access()));
        }
        dies.flag(DW_AT_external, true).flag(DW_AT_artificial, method.isSynthetic());
        boolean isAbstract = isOrigin && methods.isInlined(method);
        if (isAbstract) {
            dies.constant(DW_AT_inline, DW_INL_inlined);
        }
        dies.flag(DW_AT_declaration, !inDefiningUnit || !isAbstract);
        List<Variable> variables = emission.getVariables(method);
        dies.end(!variables.isEmpty());
        for (Variable variable : variables) {
            methods.recordVariable(dies.offset());
            dies.begin(MethodDieTable.getTag(variable)).string(DW_AT_name, header.variableNames[variable.index()]);
            if (inDefiningUnit && variable.line() != 0) {
                addDeclarationCoordinates(file, variable.line());
            }
            dies.reference(DW_AT_type, methodTypes.remove());
            // gdb adds each variable of the origin that is not a direct child of an instance, unless it is a
            // declaration.
            dies.flag(DW_AT_declaration, emission.localScopes().isBlockScoped(method, variable.index()));
            dies.flag(DW_AT_artificial, variable.kind() == Variable.Kind.RECEIVER)
                    .end(false);
        }
        if (!variables.isEmpty()) {
            dies.endChildren();
        }
    }

    private void addDeclarationCoordinates(int file, int line) {
        if (file != 0) {
            dies.number(DW_AT_decl_file, file);
        }
        if (line != 0) {
            dies.number(DW_AT_decl_line, line);
        }
    }
}
