package org.dvalin.reader.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Code;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.StaticField;
import org.dvalin.model.work.Workers;

/** Writes a program in the format that {@link JsonLinesReader} reads, omitting fields with default values. */
public final class JsonLinesWriter {
    private static final JsonFactory JSON = new JsonFactory();

    private final Program program;
    private final Workers.Sink<byte[]> out;
    private final Workers workers;
    /** The output ids, indexed by {@link Method#id}, which depends on the order of definition. */
    private final int[] ids;

    @FunctionalInterface
    private interface ItemWriter<T> {
        void write(T item) throws IOException;
    }

    private JsonLinesWriter(Program program, Workers.Sink<byte[]> out, Workers workers) {
        this.program = program;
        this.out = out;
        this.workers = workers;
        ids = new int[program.methodCount()];
        int next = 1;
        for (ClassDef definition : program.classes()) {
            for (Method method : program.methods(definition.ref())) {
                ids[method.id()] = next++;
            }
        }
    }

    /** Passes complete UTF-8 lines to {@code out}, in order. Equal programs produce equal bytes. */
    public static void write(Program program, Workers workers, Workers.Sink<byte[]> out) throws IOException {
        JsonLinesWriter writer = new JsonLinesWriter(program, out, workers);
        writer.<Program>writeAll(
                "writing the header", List.of(program), json -> writer.createRecordWriter(json)::writeHeader);
        writer.<ClassDef>writeAll(
                "writing classes", program.classes(), json -> writer.createRecordWriter(json)::writeClass);
        writer.<StaticField>writeAll(
                "writing globals", program.globals(), json -> writer.createRecordWriter(json)::writeGlobal);
        writer.<Code>writeAll("writing code", program.code(), json -> new JsonCodeWriter(json, writer.ids)::write);
    }

    private RecordWriter createRecordWriter(ValueWriter json) {
        return new RecordWriter(json, program, ids);
    }

    private <T> void writeAll(String stage, List<T> items, Function<ValueWriter, ItemWriter<T>> writer)
            throws IOException {
        workers.<T, byte[]>stream(stage, items, () -> createEncoder(writer), out);
    }

    private <T> Function<T, byte[]> createEncoder(Function<ValueWriter, ItemWriter<T>> writer) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            JsonGenerator generator = JSON.createGenerator(text).setRootValueSeparator(null);
            ItemWriter<T> itemWriter = writer.apply(new ValueWriter(generator, program.references()));
            return item -> {
                try {
                    text.reset();
                    itemWriter.write(item);
                    generator.flush();
                    return text.toByteArray();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
