package org.dvalin.inspect.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;

/** The formatting shared by all JSON reports. */
public final class JsonOutput {
    private JsonOutput() {}

    /** A generator that indents, and that leaves {@code out} open. */
    public static JsonGenerator createGenerator(Writer out) throws IOException {
        return new JsonFactory()
                .createGenerator(out)
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .useDefaultPrettyPrinter();
    }
}
