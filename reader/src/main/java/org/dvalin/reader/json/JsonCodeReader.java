package org.dvalin.reader.json;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Method;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Scope;
import org.dvalin.model.Variable;

/** Reads {@code code} records. */
final class JsonCodeReader {
    private static final List<String> CODE_FIELDS = List.of(
            "record",
            "method",
            "address",
            "size",
            "partOf",
            "prologueEnd",
            "inlined",
            "rows",
            "variables",
            "blocks",
            "frame");
    private static final List<String> CALL_FIELDS =
            List.of("parent", "method", "line", "file", "discriminator", "entry");
    private static final List<String> ROW_FIELDS = List.of("offset", "scope", "line", "file", "statement", "copy");
    private static final List<String> BLOCK = List.of("scope", "variable", "start", "end");
    private static final List<String> RANGE_FIELDS = List.of("scope", "variable", "start", "end", "location");

    private final ProgramBuilder program;
    private final ValueReader values;
    private final Function<JsonValue, Method> methods;
    private final JsonFrameReader frames;
    private final List<Scope> scopes = new ArrayList<>();

    JsonCodeReader(ProgramBuilder program, ValueReader values, Function<JsonValue, Method> methods) {
        this.program = program;
        this.values = values;
        this.methods = methods;
        frames = new JsonFrameReader(values);
    }

    void read(JsonValue record) {
        program.code(
                methods.apply(record.requireKnownFields(CODE_FIELDS).get("method")),
                values.readAddress(record.get("address")),
                record.get("size").getInt(),
                code -> describeCode(record, code));
    }

    private void describeCode(JsonValue record, CodeBuilder code) {
        scopes.clear();
        scopes.add(code.root());
        record.ifPresent("partOf", entry -> code.partOf(values.readAddress(entry)));
        record.ifPresent("prologueEnd", offset -> code.prologueEnd(offset.getInt()));
        record.forEach("inlined", call -> readCall(call.requireKnownFields(CALL_FIELDS), code));
        record.forEach("rows", row -> readRow(row.requireKnownFields(ROW_FIELDS), code));
        record.forEach("variables", range -> readRange(range.requireKnownFields(RANGE_FIELDS), code));
        record.forEach("blocks", block -> readBlock(block.requireKnownFields(BLOCK), code));
        // An empty list describes a frame that never changes, so it differs from an absent field.
        record.ifPresent("frame", steps -> code.frame());
        record.forEach("frame", step -> frames.read(step, code.frame()));
    }

    private void readCall(JsonValue call, CodeBuilder code) {
        Scope caller = readScope(call, "parent");
        Scope callee = code.inline(
                caller,
                methods.apply(call.get("method")),
                values.readFile(call, "file", caller.method().source()),
                call.get("line").getInt());
        scopes.add(callee);
        call.ifPresent("discriminator", number -> code.discriminator(callee, number.getInt()));
        call.ifPresent("entry", offset -> code.entry(callee, offset.getInt()));
    }

    private void readRow(JsonValue row, CodeBuilder code) {
        Scope scope = readScope(row, "scope");
        code.line(
                row.get("offset").getInt(),
                scope,
                values.readFile(row, "file", scope.method().source()),
                row.get("line").getInt(),
                row.getBoolean("statement", true));
        if (row.getBoolean("copy", false)) {
            code.lineCopy(row.get("offset").getInt());
        }
    }

    private void readBlock(JsonValue block, CodeBuilder code) {
        Scope scope = readScope(block, "scope");
        Variable local = readVariable(block.get("variable"), scope.method());
        code.block(scope, block.get("start").getInt(), block.get("end").getInt(), local);
    }

    private void readRange(JsonValue range, CodeBuilder code) {
        Scope scope = readScope(range, "scope");
        code.variable(
                scope,
                readVariable(range.get("variable"), scope.method()),
                range.get("start").getInt(),
                range.get("end").getInt(),
                values.readLocation(range.get("location")));
    }

    private static Variable readVariable(JsonValue value, Method method) {
        if (value.isString()) {
            return value.convert(name -> method.variable(name.getString()));
        }
        int index = value.getInt();
        if (index < 0 || index >= method.variables().size()) {
            throw value.createError(method + " has no variable " + index);
        }
        return method.variables().get(index);
    }

    private Scope readScope(JsonValue object, String field) {
        int index = object.getInt(field, 0);
        if (index < 0 || index >= scopes.size()) {
            throw object.get(field)
                    .createError("there is no scope " + index + " yet; the last is " + (scopes.size() - 1));
        }
        return scopes.get(index);
    }
}
