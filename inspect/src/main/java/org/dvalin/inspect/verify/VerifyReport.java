package org.dvalin.inspect.verify;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.dvalin.inspect.report.JsonOutput;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Verifier} looked at and found.
 *
 * @param original the file that it was compared with, if any
 * @param framesCompared the functions whose frame rules were compared with their machine code
 * @param corrections the number of differences from the original that correct it, for each kind that has any
 */
public record VerifyReport(
        Path file,
        @Nullable Path original,
        int units,
        int functions,
        int framesCompared,
        List<Finding> findings,
        Map<Correction, Long> corrections) {

    /**
     * Tests for success.
     *
     * @return whether there are no findings
     */
    public boolean passed() {
        return findings.isEmpty();
    }

    /**
     * Formats the report for a terminal.
     *
     * @return the lines, without line terminators
     */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        for (Finding finding : findings) {
            Check check = finding.check();
            lines.add(String.format(Locale.ROOT, "%s (%,d): %s", check.id(), finding.count(), check.description()));
            lines.add("  example  " + finding.example());
            lines.add("  breaks   " + check.breaks());
            lines.add("  cure     " + check.cure());
            lines.add("");
        }
        corrections.forEach((correction, count) -> lines.add(String.format(
                Locale.ROOT, "corrected %s (%,d): %s", correction.id(), count, correction.description())));
        String verdict =
                passed() ? "no faults" : findings.size() + (findings.size() == 1 ? " kind" : " kinds") + " of fault";
        lines.add(String.format(
                Locale.ROOT,
                "%s: %s in %,d units and %,d functions (%,d frames compared with the code)%s",
                file,
                verdict,
                units,
                functions,
                framesCompared,
                original != null && passed() ? "; stacks, lines, variables and types match " + original : ""));
        return lines;
    }

    /**
     * Writes the report as one JSON object.
     *
     * @param out the destination, which is left open
     * @throws IOException if {@code out} cannot be written
     */
    public void writeJson(Writer out) throws IOException {
        try (JsonGenerator json = JsonOutput.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringField("file", file.toString());
            json.writeStringField("against", original == null ? null : original.toString());
            json.writeBooleanField("passed", passed());
            json.writeNumberField("units", units);
            json.writeNumberField("functions", functions);
            json.writeNumberField("framesCompared", framesCompared);
            json.writeObjectFieldStart("corrections");
            for (Correction correction : Correction.values()) {
                json.writeNumberField(correction.id(), corrections.getOrDefault(correction, 0L));
            }
            json.writeEndObject();
            json.writeArrayFieldStart("faults");
            for (Finding finding : findings) {
                json.writeStartObject();
                json.writeStringField("check", finding.check().id());
                json.writeNumberField("count", finding.count());
                json.writeStringField("description", finding.check().description());
                json.writeStringField("example", finding.example());
                json.writeStringField("breaks", finding.check().breaks());
                json.writeStringField("cure", finding.check().cure());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }
}
