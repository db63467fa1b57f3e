package org.dvalin.fuzz;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.ModelException;
import org.dvalin.testing.TempFiles;

/** A seed, and one job that reads it. */
public record FuzzCase(SeedFile seed, Job job) {
    private static final Path OUTPUT = TempFiles.createPath("out");

    /** The operation of a command, without the cost of parsing a command line. */
    @FunctionalInterface
    public interface Job {
        void run(Path output) throws IOException;
    }

    /**
     * Runs the job with {@code content} in the seed file. The job may succeed, or reject the input with an error that
     * names the file and write nothing. Any other outcome throws and leaves the mutated file on disk.
     *
     * @return the error message, if the input was rejected
     */
    public Optional<String> run(byte[] content) throws IOException {
        seed.write(content);
        Optional<String> rejection;
        int written;
        try {
            rejection = runJob();
        } finally {
            written = removeOutputs();
        }
        if (rejection.isPresent() && written > 0) {
            throw new AssertionError("left a partial output after " + rejection.get());
        }
        seed.restore();
        return rejection;
    }

    private Optional<String> runJob() throws IOException {
        try {
            job.run(OUTPUT);
            return Optional.empty();
        } catch (ModelException e) {
            // The message names a class or method; the command adds the file name.
            return Optional.of(String.valueOf(e.getMessage()));
        } catch (BadInputException | IOException | UncheckedIOException e) {
            String message = String.valueOf(e.getMessage());
            if (!message.contains(getSeedDirectory())) {
                throw e;
            }
            return Optional.of(message);
        }
    }

    private static int removeOutputs() {
        File[] written =
                Objects.requireNonNull(OUTPUT.resolveSibling("").toFile().listFiles());
        for (File file : written) {
            TempFiles.delete(file.toPath());
        }
        return written.length;
    }

    /** A seed's files share a directory, and an error message may name any of them. */
    private String getSeedDirectory() {
        return seed.path().subpath(0, OUTPUT.getNameCount() - 1).toString();
    }
}
