package org.dvalin.cli;

import static org.dvalin.formats.pe.Pe.*;
import static org.dvalin.formats.pe.PeFile.*;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Scope;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesWriter;

/** The input files of {@link CdsTrainingRun}. They describe one synthetic method with one inlined call. */
final class CdsTrainingInputs {
    private static final int CODE_SIZE = 16;

    private CdsTrainingInputs() {}

    static void writeModel(Target target, long address, Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            JsonLinesWriter.write(buildProgram(target, address), Workers.onAllCores(), out::write);
        }
    }

    private static Program buildProgram(Target target, long address) {
        ProgramBuilder program = Program.builder(target);
        ReferenceEncoding references =
                ReferenceEncoding.relativeTo(target.architecture().framePointer());
        program.references(references);
        ClassRef node = program.defineClass(
                "Node", c -> c.source("Node.java").field("next", c.self().encoded(references), 0));
        Method outer = program.defineMethod(node, "outer", m -> m.line(1).receiver());
        Method inner = program.defineMethod(node, "inner", m -> m.line(5).parameter("count", Primitive.INT));
        program.code(outer, Address.of(address), CODE_SIZE, code -> {
            Scope call = code.inline(code.root(), inner, 2);
            code.line(4, call, 6).line(8, code.root(), 3);
            code.variable(call, inner.variable("count"), 4, 8, Location.constant(1, Integer.BYTES));
        });
        return program.build();
    }
}
