package org.dvalin.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.dvalin.cli.CommandSyntax.Value;
import org.dvalin.emitter.Emitter;
import org.dvalin.rewriter.PdbConverter;
import org.dvalin.writer.codeview.PdbFile;

final class PdbCommand extends Subcommand {
    private final Value<Path> input = syntax.addFileParameter("IN", "An x64 executable or DLL.");
    private final OutputOptions destination = new OutputOptions(syntax);
    private final Value<Path> model =
            syntax.addOption("--model", "MODEL", Path.class, "A JSON Lines model to use instead of DWARF.");
    private final CodeViewOptions codeView = new CodeViewOptions(syntax);
    private final EmitterOptions emitterOptions = new EmitterOptions(syntax);

    PdbCommand() {
        super(
                "Create a PDB for a Windows executable or DLL, from its DWARF or from a model.",
                "OUT has no DWARF, and the PDB is written to the same directory: app.pdb for app.exe.");
    }

    @Override
    public Integer call() throws IOException {
        Path output = destination.getOutput(this);
        Emitter emitter = emitterOptions.createEmitter(this);
        PdbConverter converter = PdbConverter.withDefaults().emitter(emitter).inlineSites(codeView.getInlineSites());
        if (model.isPresent()) {
            Path image = output == null ? input.get() : output;
            ModelFile file = new ModelFile(model.get());
            file.requireNotInput(image);
            file.requireNotInput(PdbFile.beside(image));
            converter = converter.model(file.read(emitter.workers()));
        }
        PdbConverter.Summary summary =
                output == null ? converter.convertInPlace(input.get()) : converter.convert(input.get(), output);
        CodeViewOptions.reportOmissions(summary.leftOut(), this);
        printStatus(String.format(
                Locale.ROOT,
                "wrote %s: %,d functions, %,d inlined calls",
                summary.pdb(),
                summary.functions(),
                summary.inlinedCalls()));
        return 0;
    }
}
