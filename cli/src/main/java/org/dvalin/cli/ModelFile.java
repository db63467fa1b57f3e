package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.Program;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesReader;
import org.dvalin.support.OutputFile;

/** A JSON Lines model argument: a file, or - for standard input. */
record ModelFile(Path path) {
    private boolean isStandardInput() {
        return OutputOptions.isStandardStream(path);
    }

    void requireNotInput(Path target) throws IOException {
        if (OutputFile.replaces(target, isStandardInput() ? Path.of("/dev/stdin") : path)) {
            throw new BadInputException(target, "is the model; specify another output");
        }
    }

    Program read(Workers workers) throws IOException {
        return isStandardInput()
                ? JsonLinesReader.read(System.in, "standard input", workers)
                : JsonLinesReader.read(path, workers);
    }
}
