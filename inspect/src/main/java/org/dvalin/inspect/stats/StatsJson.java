package org.dvalin.inspect.stats;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.dvalin.inspect.report.JsonOutput;

/** Writes {@link Stats} as one JSON object, with the names of its components. */
public final class StatsJson {
    private StatsJson() {}

    /** Lists only the {@code maxRows} largest packages, classes and inlined methods. */
    public static void write(Stats stats, int maxRows, Writer out) throws IOException {
        try (JsonGenerator json = JsonOutput.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringField("file", stats.file().toString());
            json.writeNumberField("totalBytes", stats.totalBytes());
            writeSizes(json, "sections", stats.sections());
            writeSizes(json, "packages", takeFirst(maxRows, stats.packages()));
            writeSizes(json, "classes", takeFirst(maxRows, stats.classes()));
            json.writeArrayFieldStart("depths");
            for (Stats.Depth depth : stats.depths()) {
                json.writeStartObject();
                json.writeNumberField("depth", depth.depth());
                json.writeNumberField("scopes", depth.scopes());
                json.writeNumberField("bytesAtLimit", depth.bytesAtLimit());
                json.writeEndObject();
            }
            json.writeEndArray();
            writeVariables(json, "variablesOfFunctions", stats.ofFunctions());
            writeVariables(json, "variablesOfInlinedCalls", stats.ofInlinedCalls());
            json.writeArrayFieldStart("inlined");
            for (Stats.Inlined method : takeFirst(maxRows, stats.inlined())) {
                json.writeStartObject();
                json.writeStringField("name", method.name());
                json.writeNumberField("calls", method.calls());
                json.writeNumberField("debugBytes", method.debugBytes());
                json.writeNumberField("codeBytes", method.codeBytes());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    private static <T> List<T> takeFirst(int count, List<T> all) {
        return all.subList(0, Math.min(count, all.size()));
    }

    private static void writeSizes(JsonGenerator json, String field, List<Stats.Size> sizes) throws IOException {
        json.writeArrayFieldStart(field);
        for (Stats.Size size : sizes) {
            json.writeStartObject();
            json.writeStringField("name", size.name());
            json.writeNumberField("bytes", size.bytes());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeVariables(JsonGenerator json, String field, Stats.Variables variables) throws IOException {
        json.writeObjectFieldStart(field);
        json.writeNumberField("declared", variables.declared());
        json.writeNumberField("located", variables.located());
        json.writeNumberField("scopeBytes", variables.scopeBytes());
        json.writeNumberField("locatedBytes", variables.locatedBytes());
        json.writeEndObject();
    }
}
