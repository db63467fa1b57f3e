package org.dvalin.gdbtests.windows;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Program;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;

/** The two ways to produce an image and its PDB from a model. */
enum PdbProducer {
    /** lld-link writes the PDB from dvalin's object. */
    LINKER,
    /** dvalin writes the PDB for an image that was linked without one. */
    DIRECT;

    Path buildImage(Program program, Path code, InlineSites layout) throws IOException {
        return buildImage(Emitter.withDefaults(), program, code, layout);
    }

    Path buildImage(Emitter emitter, Program program, Path code, InlineSites layout) throws IOException {
        Path object = TempFiles.createPath("app.obj");
        emitter.emit(program, CoffObject.at(object).including(code).inlineSites(layout));
        if (this == LINKER) {
            return WindowsToolchain.link("/debug", object);
        }
        Path image = TempFiles.createPath("app.exe");
        emitter.emit(
                program,
                PdbFile.attach(WindowsToolchain.link("/debug:symtab", object), image)
                        .inlineSites(layout));
        return image;
    }
}
