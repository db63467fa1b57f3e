package org.dvalin.reader.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Complete lines of JSON, parsed into columns with one entry per value, so that fields can be read in any order without
 * an object tree. A container is followed by its members.
 */
final class JsonTape {
    static final int MAX_NESTING = 100;

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_NESTING).build())
            .build();

    private int count;
    private JsonToken[] tokens;
    private @Nullable String[] names;
    private @Nullable String[] texts;
    /** An integer's value, or for a container the entry that follows its last member. */
    private long[] numbers;

    private final IntArrayList records = new IntArrayList();
    private final IntArrayList recordLines = new IntArrayList();
    private int line = 1;
    private @Nullable String error;

    /** Parses to the end or the first error, which is deferred until the preceding records have been read. */
    JsonTape(byte[] lines) {
        int capacity = Math.min(lines.length / 8, 1 << 16) + 16;
        tokens = new JsonToken[capacity];
        names = new String[capacity];
        texts = new String[capacity];
        numbers = new long[capacity];
        // Detects UTF-16 by its zero bytes; its lines were not split at character boundaries.
        if (lines.length > 3 && (lines[0] == 0 || lines[1] == 0 || lines[2] == 0 || lines[3] == 0)) {
            error = "not UTF-8 text";
            return;
        }
        try (JsonParser parser = JSON.createParser(lines)) {
            parse(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void parse(JsonParser parser) throws IOException {
        boolean inRecord = false;
        try {
            while (error == null && parser.nextToken() != null) {
                line = parser.currentTokenLocation().getLineNr();
                inRecord = true;
                int start = count;
                appendValue(parser, null);
                inRecord = false;
                if (parser.currentTokenLocation().getLineNr() != line) {
                    error = "the record does not end on its line";
                } else if (!records.isEmpty() && recordLines.getInt(records.size() - 1) == line) {
                    error = "the line holds more than one record";
                } else {
                    records.add(start);
                    recordLines.add(line);
                }
            }
            line = error == null ? parser.currentLocation().getLineNr() : line;
        } catch (JsonProcessingException e) {
            int errorLine = parser.currentLocation().getLineNr();
            line = inRecord ? line : errorLine;
            error = errorLine != line ? "the record does not end on its line" : formatError(e, parser);
        }
    }

    /** Removes the references to Jackson's settings and sources, which are irrelevant to the author of a model. */
    private static String formatError(JsonProcessingException e, JsonParser parser) {
        String cause =
                e.getOriginalMessage().split("\\n| \\(start marker| \\(for |, from `|: enable `| \\(not recog", 2)[0];
        int column = Objects.requireNonNullElse(e.getLocation(), parser.currentLocation())
                .getColumnNr();
        return e instanceof StreamConstraintsException
                ? "past a limit at column " + column + ": " + cause + ")"
                : "not JSON at column " + column + ": " + cause;
    }

    private void appendValue(JsonParser parser, @Nullable String name) throws IOException {
        if (count == tokens.length) {
            grow();
        }
        int entry = count++;
        JsonToken token = parser.currentToken();
        tokens[entry] = token;
        names[entry] = name;
        switch (token) {
            case START_OBJECT -> {
                for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
                    parser.nextToken();
                    appendValue(parser, field);
                }
                numbers[entry] = count;
            }
            case START_ARRAY -> {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    appendValue(parser, null);
                }
                numbers[entry] = count;
            }
            case VALUE_STRING -> texts[entry] = parser.getText();
            case VALUE_NUMBER_INT -> {
                if (parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER) {
                    BigInteger big = parser.getBigIntegerValue();
                    boolean unsigned = big.signum() > 0 && big.bitLength() == Long.SIZE;
                    tokens[entry] = unsigned ? JsonToken.VALUE_EMBEDDED_OBJECT : JsonToken.VALUE_NUMBER_FLOAT;
                    numbers[entry] = big.longValue();
                } else {
                    numbers[entry] = parser.getLongValue();
                }
            }
            default -> {}
        }
    }

    private void grow() {
        int capacity = count + count / 2;
        tokens = Arrays.copyOf(tokens, capacity);
        names = Arrays.copyOf(names, capacity);
        texts = Arrays.copyOf(texts, capacity);
        numbers = Arrays.copyOf(numbers, capacity);
    }

    int recordCount() {
        return records.size();
    }

    JsonValue getRecord(int index) {
        return new JsonValue(this, records.getInt(index), null);
    }

    /** The 1-based line of a record, relative to this tape. */
    int getRecordLine(int record) {
        return recordLines.getInt(record);
    }

    /** The line of the parse error, or otherwise the line on which the next tape starts. */
    int lastLine() {
        return line;
    }

    @Nullable
    String error() {
        return error;
    }

    /** The token of an entry. {@code VALUE_EMBEDDED_OBJECT} denotes an unsigned integer that needs all 64 bits. */
    JsonToken token(int entry) {
        return tokens[entry];
    }

    /** The name of the field whose value is {@code entry}. */
    @Nullable
    String name(int entry) {
        return names[entry];
    }

    @Nullable
    String text(int entry) {
        return texts[entry];
    }

    long number(int entry) {
        return numbers[entry];
    }

    /** The entry after this one and its members. */
    int getNextSibling(int entry) {
        return tokens[entry].isStructStart() ? (int) numbers[entry] : entry + 1;
    }
}
