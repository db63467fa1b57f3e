package org.dvalin.reader.json;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dvalin.model.Access;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.Field;
import org.dvalin.model.Method;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.StaticField;
import org.dvalin.model.Target;
import org.dvalin.model.Variable;

/** Adds the records that follow the header to a program, one by one. */
final class RecordReader {
    private static final List<String> HEADER_FIELDS =
            List.of("record", "version", "target", "sourceRoot", "references");
    private static final List<String> CLASS_FIELDS =
            List.of("record", "name", "loader", "kind", "source", "size", "superclass", "aliasOf", "fields", "statics");
    private static final List<String> METHOD_FIELDS = List.of(
            "record",
            "id",
            "class",
            "name",
            "returns",
            "linkageName",
            "source",
            "line",
            "access",
            "synthetic",
            "variables");
    private static final List<String> GLOBAL_FIELDS = List.of("record", "name", "type", "location");
    private static final List<String> INSTANCE_FIELD_FIELDS = List.of("name", "type", "offset", "access");
    private static final List<String> STATIC_FIELD_FIELDS = List.of("name", "type", "location", "access");
    private static final List<String> VARIABLE_FIELDS = List.of("kind", "name", "type", "line");

    private final ProgramBuilder program;
    private final ValueReader values;
    private final Map<Object, Method> methods = new HashMap<>();
    private final JsonCodeReader code;

    RecordReader(JsonValue header) {
        if (!header.get("record").getString().equals("program")) {
            throw header.get("record").createError("a model starts with its 'program' record");
        }
        // A later version may have other fields, so the version is validated first.
        if (header.get("version").getInt() != JsonKeywords.VERSION) {
            throw header.get("version")
                    .createError("only version " + JsonKeywords.VERSION + " of the format is supported");
        }
        Target target = header.requireKnownFields(HEADER_FIELDS).get("target").getChoice(JsonKeywords.TARGETS);
        program = Program.builder(target);
        values = new ValueReader(target.architecture(), header.find("references"));
        code = new JsonCodeReader(program, values, this::requireMethod);
        header.ifPresent("sourceRoot", root -> program.sourceRoot(root.getString()));
        ReferenceEncoding references = values.references();
        if (references != null) {
            program.references(references);
        }
    }

    ProgramBuilder program() {
        return program;
    }

    void read(JsonValue record) {
        JsonValue kind = record.get("record");
        Consumer<JsonValue> reader = switch (kind.getString()) {
            case "class" -> this::readClass;
            case "method" -> this::readMethod;
            case "code" -> code::read;
            case "global" -> this::readGlobal;
            case "program" -> throw kind.createError("a model has one 'program' record");
            default -> throw kind.createError("'" + kind.getString() + "' is none of class, method, code, global");
        };
        record.apply(reader);
    }

    private void readClass(JsonValue record) {
        program.defineClass(
                values.readClassRef(record.requireKnownFields(CLASS_FIELDS), "name"),
                builder -> describeClass(record, builder));
    }

    private void describeClass(JsonValue record, ClassBuilder builder) {
        // Version 1 of the format allows duplicate fields and fields past the size.
        builder.uncheckedFields();
        record.ifPresent("aliasOf", type -> builder.aliasOf(values.readType(type)));
        record.ifPresent("kind", kind -> builder.kind(kind.getChoice(JsonKeywords.CLASS_KINDS)));
        record.ifPresent("source", source -> builder.source(values.readName(source)));
        record.ifPresent("size", size -> builder.size(size.getInt()));
        record.ifPresent("superclass", parent -> builder.superclass(values.readClassRef(parent)));
        record.forEach(
                "fields",
                field -> builder.field(new Field(
                        values.readName(
                                field.requireKnownFields(INSTANCE_FIELD_FIELDS).get("name")),
                        values.readType(field.get("type")),
                        field.get("offset").getInt(),
                        readAccess(field))));
        record.forEach("statics", field -> {
            JsonValue location = field.requireKnownFields(STATIC_FIELD_FIELDS).find("location");
            builder.staticField(new StaticField(
                    values.readName(field.get("name")),
                    values.readType(field.get("type")),
                    location == null ? null : values.readLocation(location),
                    readAccess(field)));
        });
    }

    private void readMethod(JsonValue record) {
        JsonValue id = record.requireKnownFields(METHOD_FIELDS).get("id");
        if (methods.containsKey(getMethodKey(id))) {
            throw id.createError("'" + getMethodKey(id) + "' is already the id of " + methods.get(getMethodKey(id)));
        }
        Method method = program.defineMethod(
                values.readClassRef(record.get("class")),
                values.readName(record.get("name")),
                builder -> describeMethod(record, builder));
        methods.put(getMethodKey(id), method);
    }

    private void describeMethod(JsonValue record, MethodBuilder builder) {
        record.ifPresent("returns", type -> builder.returns(values.readType(type)));
        record.ifPresent("linkageName", name -> builder.linkageName(name.getString()));
        record.ifPresent("line", line -> builder.line(line.getInt()));
        if (record.has("source")) {
            builder.source(values.readFile(record, "source", null));
        }
        if (record.getBoolean("synthetic", false)) {
            builder.synthetic();
        }
        builder.access(readAccess(record));
        record.forEach(
                "variables",
                variable -> builder.variable(
                        variable.requireKnownFields(VARIABLE_FIELDS)
                                .getChoice("kind", JsonKeywords.VARIABLE_KINDS, Variable.Kind.LOCAL),
                        values.readName(variable.get("name")),
                        values.readType(variable.get("type")),
                        variable.getInt("line", 0)));
    }

    private void readGlobal(JsonValue record) {
        program.global(
                record.requireKnownFields(GLOBAL_FIELDS).get("name").getString(),
                values.readType(record.get("type")),
                values.readLocation(record.get("location")));
    }

    private Method requireMethod(JsonValue id) {
        Method method = methods.get(getMethodKey(id));
        if (method == null) {
            throw id.createError("no method before this line has the id '" + getMethodKey(id) + "'");
        }
        return method;
    }

    private static Object getMethodKey(JsonValue id) {
        return id.isString() ? id.getString() : (Object) id.getLong();
    }

    private static Access readAccess(JsonValue member) {
        return member.getChoice("access", JsonKeywords.ACCESS, Access.PUBLIC);
    }
}
