package org.dvalin.reader.json;

import java.io.IOException;
import org.dvalin.model.Access;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Field;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.StaticField;
import org.dvalin.model.Variable;

/** Writes what {@link RecordReader} reads. */
final class RecordWriter {
    private final ValueWriter json;
    private final Program program;
    private final int[] ids;

    RecordWriter(ValueWriter json, Program program, int[] ids) {
        this.json = json;
        this.program = program;
        this.ids = ids;
    }

    void writeHeader(Program source) throws IOException {
        json.beginRecord("program")
                .writeNumber("version", JsonKeywords.VERSION)
                .writeEnum("target", source.target(), null)
                .writeString("sourceRoot", source.sourceRoot(), "")
                .writeEncoding("references", source.references())
                .endRecord();
    }

    /** Writes a class, and then its methods. */
    void writeClass(ClassDef definition) throws IOException {
        json.beginRecord("class")
                .writeString("name", definition.ref().name())
                .writeString("loader", definition.ref().loader(), "")
                .writeEnum("kind", definition.kind(), ClassDef.Kind.CLASS)
                .writeString("source", definition.source(), null)
                .writeNumber("size", definition.size())
                .writeType("superclass", definition.superclass())
                .writeType("aliasOf", definition.aliasOf())
                .writeArray("fields", definition.fields(), this::writeField)
                .writeArray("statics", definition.statics(), this::writeStatic)
                .endRecord();
        for (Method method : program.methods(definition.ref())) {
            json.beginRecord("method")
                    .writeNumber("id", ids[method.id()])
                    .writeType("class", method.owner())
                    .writeString("name", method.name())
                    .writeType("returns", method.returnType().equals(Primitive.VOID) ? null : method.returnType())
                    .writeString("linkageName", method.signature().linkageName(), null)
                    .writeString("source", method.source(), definition.source())
                    .writeNumber("line", method.line(), 0)
                    .writeEnum("access", method.access(), Access.PUBLIC)
                    .writeBoolean("synthetic", method.isSynthetic(), false)
                    .writeArray("variables", method.variables(), this::writeVariable)
                    .endRecord();
        }
    }

    void writeGlobal(StaticField global) throws IOException {
        json.beginRecord("global");
        writeStatic(global);
        json.endRecord();
    }

    private void writeField(Field field) throws IOException {
        json.writeString("name", field.name())
                .writeType("type", field.type())
                .writeNumber("offset", field.offset())
                .writeEnum("access", field.access(), Access.PUBLIC);
    }

    private void writeStatic(StaticField field) throws IOException {
        json.writeString("name", field.name())
                .writeType("type", field.type())
                .writeLocation("location", field.location())
                .writeEnum("access", field.access(), Access.PUBLIC);
    }

    private void writeVariable(Variable variable) throws IOException {
        json.writeEnum("kind", variable.kind(), Variable.Kind.LOCAL)
                .writeString("name", variable.name())
                .writeType("type", variable.type())
                .writeNumber("line", variable.line(), 0);
    }
}
