package org.dvalin.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.model.Architecture;
import org.dvalin.model.Program;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesWriter;
import org.dvalin.rewriter.ImportedImage;

final class DumpCommand extends Subcommand {
    private final Value<Path> input = syntax.addFileParameter("IN", IMAGE_DESCRIPTION);
    private final Value<Architecture> slice = addSliceOption();
    private final ClassPathOptions classPath = new ClassPathOptions(syntax);

    DumpCommand() {
        super("Print the Java debug info of a linked image as a JSON Lines model.");
    }

    @Override
    public Integer call() throws IOException {
        Workers workers = Workers.onAllCores();
        Program program =
                ImportedImage.readProgram(input.get(), slice.orNull(), classPath.getEntries(), workers, this::warn);
        PrintWriter out = out();
        JsonEscapingWriter json = new JsonEscapingWriter(out);
        try {
            JsonLinesWriter.write(program, workers, records -> {
                json.write(new String(records, UTF_8));
                if (out.checkError()) {
                    throw new InterruptedIOException();
                }
            });
            return 0;
        } catch (InterruptedIOException e) {
            // StandardOutput has recorded the cause and reports it.
            return 1;
        }
    }
}
