package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Access;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Field;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.StaticField;
import org.jspecify.annotations.Nullable;

/**
 * Adds complete class definitions to the type records. No procedure references them, so units may be encoded
 * concurrently.
 */
public final class ClassDefinitionEncoder {
    private static final int MAX_METHOD_LIST_LENGTH = (RecordSink.MAX_RECORD_SIZE - 8) / 8;
    private static final int METHOD_KIND_SHIFT = 2;

    private final CodeViewIndex codeViewIndex;
    private final TypeRecords records;
    private final TypeTable types;
    private final RecordNameEncoder names;
    private final FieldList members = new FieldList();
    private final List<Global> globals = new ArrayList<>();

    /** A global symbol: a static field, or a type name if {@code field} is null. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Global(byte[] name, int type, @Nullable StaticField field) {}

    private ClassDefinitionEncoder(CodeViewIndex codeViewIndex) {
        this.codeViewIndex = codeViewIndex;
        types = codeViewIndex.types();
        records = types.records();
        names = codeViewIndex.names();
    }

    /** Adds the class definitions, and returns the global symbols other than procedures. */
    public static List<Global> encodeAll(Program program, CodeViewIndex codeViewIndex) {
        ClassDefinitionEncoder encoder = new ClassDefinitionEncoder(codeViewIndex);
        program.classes().forEach(definition -> encoder.addClass(definition, program.methods(definition.ref())));
        program.globals().forEach(global -> encoder.addStatic(global.name(), global));
        return encoder.globals;
    }

    private void addClass(ClassDef definition, List<Method> declared) {
        String prefix = CodeViewIndex.getNamePrefix(definition);
        definition.statics().forEach(field -> addStatic(prefix.concat(field.name()), field));
        if (!prefix.isEmpty()) {
            int type =
                    definition.aliasOf() != null ? types.indexOf(definition.ref()) : defineClass(definition, declared);
            globals.add(new Global(names.encode(definition.ref().toString()), type, null));
        }
    }

    private void addStatic(String name, StaticField field) {
        globals.add(new Global(names.encode(name), types.indexOf(field.type()), field));
    }

    private int defineClass(ClassDef definition, List<Method> declared) {
        int count = definition.fields().size() + definition.statics().size() + declared.size();
        if (definition.superclass() != null) {
            int base = types.indexOf(definition.superclass().embedded());
            members.add(LF_BCLASS).u16(CV_public).u32(base).u16(0);
            count++;
        }
        for (Field field : definition.fields()) {
            ByteSink out =
                    members.add(LF_MEMBER).u16(encodeAccess(field.access())).u32(types.indexOf(field.type()));
            endMember(RecordSink.writeNumericLeaf(out, field.offset(), false), field.name());
        }
        for (StaticField field : definition.statics()) {
            endMember(
                    members.add(LF_STMEMBER).u16(encodeAccess(field.access())).u32(types.indexOf(field.type())),
                    field.name());
        }
        Map<String, List<Method>> byName = new LinkedHashMap<>();
        for (Method method : declared) {
            byName.computeIfAbsent(method.name(), name -> new ArrayList<>(1)).add(method);
        }
        for (List<Method> overloads : byName.values()) {
            for (int first = 0; first < overloads.size(); first += MAX_METHOD_LIST_LENGTH) {
                declareOverloads(overloads.subList(first, Math.min(overloads.size(), first + MAX_METHOD_LIST_LENGTH)));
            }
        }
        return types.defineClass(
                TypeTable.getLeafKind(definition),
                definition.ref(),
                count,
                members.writeTo(records),
                definition.size());
    }

    private void declareOverloads(List<Method> overloads) {
        Method first = overloads.get(0);
        if (overloads.size() == 1) {
            endMember(
                    members.add(LF_ONEMETHOD)
                            .u16(encodeAttributes(first))
                            .u32(codeViewIndex.getMethodInfo(first).type()),
                    first.name());
            return;
        }
        ByteSink list = records.begin(LF_METHODLIST);
        for (Method method : overloads) {
            list.u32(encodeAttributes(method))
                    .u32(codeViewIndex.getMethodInfo(method).type());
        }
        endMember(members.add(LF_METHOD).u16(overloads.size()).u32(records.end()), first.name());
    }

    private void endMember(ByteSink member, String name) {
        member.bytes(names.encode(name)).u8(0);
    }

    private static int encodeAttributes(Method method) {
        return encodeAccess(method.access()) | (method.isStatic() ? CV_MTstatic << METHOD_KIND_SHIFT : 0);
    }

    private static int encodeAccess(Access access) {
        return switch (access) {
            case PRIVATE -> CV_private;
            case PROTECTED -> CV_protected;
            case PUBLIC -> CV_public;
        };
    }
}
