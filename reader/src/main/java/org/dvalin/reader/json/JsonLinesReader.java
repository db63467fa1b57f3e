package org.dvalin.reader.json;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.ModelException;
import org.dvalin.model.Program;
import org.dvalin.model.work.Progress;
import org.dvalin.model.work.Workers;
import org.jspecify.annotations.Nullable;

/**
 * Reads a program in the JSON Lines format of {@code docs/model-format.md}. The input is streamed: only the packed
 * model stays in memory. Invalid input causes a {@link BadInputException} that names the line and the field.
 */
public final class JsonLinesReader {
    /** The maximum length of a line, in bytes. */
    public static final int MAX_LINE = 1 << 28;

    private static final int CHUNK_SIZE = 1 << 17;
    private static final int CHUNKS_PER_BATCH = 32;

    private final InputStream in;
    private final String name;
    private final byte[] buffer = new byte[CHUNK_SIZE];
    private final ByteSink partialLine = new ByteSink();
    private @Nullable RecordReader records;
    private long previousLineCount;
    private boolean lineTooLong;

    private JsonLinesReader(InputStream in, String name) {
        this.in = in;
        this.name = name;
    }

    /**
     * Reads a model from a file.
     *
     * @param file a regular file or a named pipe
     * @param workers the threads that parse the lines
     * @return the program
     * @throws BadInputException if the model is invalid, or {@code file} is a directory
     * @throws IOException if {@code file} cannot be read
     */
    public static Program read(Path file, Workers workers) throws IOException {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file, "is a directory");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString(), workers);
        }
    }

    /**
     * Reads a model from a stream.
     *
     * @param in the stream, which is read to its end and not closed
     * @param name the name of the input in error messages
     * @param workers the threads that parse the lines
     * @return the program
     * @throws BadInputException if the model is invalid
     * @throws IOException if {@code in} cannot be read
     */
    public static Program read(InputStream in, String name, Workers workers) throws IOException {
        return new JsonLinesReader(in, name).readAll(new Workers(workers.threads(), Progress.NONE));
    }

    private Program readAll(Workers workers) throws IOException {
        // Lines are parsed in parallel but applied in order, so that the line of an error is deterministic.
        for (List<byte[]> chunks = readChunks(); !chunks.isEmpty(); chunks = readChunks()) {
            workers.<byte[], JsonTape>stream("reading the model", chunks, () -> JsonTape::new, this::addRecords);
        }
        if (lineTooLong) {
            throw createError(1, "the line is longer than the limit of " + (MAX_LINE >> 20) + " MiB");
        }
        if (records == null) {
            throw new BadInputException(name, "is empty; a model starts with its 'program' record");
        }
        try {
            return records.program().build();
        } catch (ModelException e) {
            throw new BadInputException(name, String.valueOf(e.getMessage()));
        }
    }

    /** Reads the next chunks of complete lines. Returns none at the end of input, or before a line that is too long. */
    private List<byte[]> readChunks() throws IOException {
        List<byte[]> chunks = new ArrayList<>();
        while (chunks.size() < CHUNKS_PER_BATCH && !lineTooLong) {
            int length = fillBuffer();
            int firstEnd = 0;
            while (firstEnd < length && buffer[firstEnd] != '\n') {
                firstEnd++;
            }
            lineTooLong = partialLine.size() + firstEnd > MAX_LINE;
            if (lineTooLong) {
                break;
            }
            int end = length;
            while (length == CHUNK_SIZE && end > 0 && buffer[end - 1] != '\n') {
                end--;
            }
            if (end > 0 || (length == 0 && !partialLine.isEmpty())) {
                chunks.add(partialLine.bytes(buffer, 0, end).toArray());
                partialLine.clear();
            }
            partialLine.bytes(buffer, end, length - end);
            if (length < CHUNK_SIZE) {
                break;
            }
        }
        return chunks;
    }

    private int fillBuffer() throws IOException {
        try {
            return in.readNBytes(buffer, 0, CHUNK_SIZE);
        } catch (IOException e) {
            throw new IOException(name + ": cannot read: " + e.getMessage(), e);
        }
    }

    private void addRecords(JsonTape tape) {
        for (int i = 0; i < tape.recordCount(); i++) {
            try {
                if (records == null) {
                    records = tape.getRecord(i).convert(RecordReader::new);
                } else {
                    records.read(tape.getRecord(i));
                }
            } catch (JsonValue.InvalidValueException e) {
                throw createError(tape.getRecordLine(i), String.valueOf(e.getMessage()));
            }
        }
        String parseError = tape.error();
        if (parseError != null) {
            throw createError(tape.lastLine(), parseError);
        }
        previousLineCount += tape.lastLine() - 1;
    }

    private BadInputException createError(int line, String cause) {
        return new BadInputException(name + ":" + (previousLineCount + line), cause);
    }
}
