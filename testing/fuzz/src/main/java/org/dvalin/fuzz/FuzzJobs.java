package org.dvalin.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.fuzz.FuzzCase.Job;
import org.dvalin.inspect.stacks.CallTree;
import org.dvalin.inspect.stacks.TextReport;
import org.dvalin.inspect.stats.Stats;
import org.dvalin.inspect.stats.StatsText;
import org.dvalin.inspect.symbols.SymbolPrinter;
import org.dvalin.inspect.verify.Verifier;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.classfile.Completion;
import org.dvalin.reader.json.JsonLinesReader;
import org.dvalin.reader.json.JsonLinesWriter;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.rewriter.Attachment;
import org.dvalin.rewriter.ImportedImage;
import org.dvalin.rewriter.Packaging;
import org.dvalin.rewriter.PdbConverter;
import org.dvalin.rewriter.Rewriter;
import org.dvalin.unwind.stacks.Stacks;
import org.dvalin.unwind.symbols.Symbolizer;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.elf.object.ElfObject;

/** Single-threaded equivalents of the commands. */
final class FuzzJobs {
    private static final Emitter EMITTER = Emitter.withDefaults().threads(1);
    private static final Workers WORKERS = EMITTER.workers();
    private static final int CODE_SIZE = 256;

    private FuzzJobs() {}

    static Job rewrite(Path image) {
        return out -> Rewriter.withDefaults().emitter(EMITTER).rewrite(image, out);
    }

    static Job rewriteWithOptions(Path image) {
        Rewriter rewriter = Rewriter.withDefaults()
                .emitter(EMITTER.maxInlineDepth(1))
                .packaging(Packaging.SPLIT)
                .symbols(true);
        return out -> rewriter.rewrite(image, out);
    }

    static Job symbolize(Path image) {
        SymbolPrinter printer = new SymbolPrinter(true, true, true);
        return out -> {
            try (Symbolizer symbolizer = Symbolizer.open(image)) {
                for (long address = Seeds.TEXT; address < Seeds.TEXT + CODE_SIZE; address += 11) {
                    printer.print(address, symbolizer.frames(address), new StringBuilder());
                }
            }
        };
    }

    static Job verify(Path image, Path original) {
        return out -> new Verifier(WORKERS).verify(image, original).writeJson(Writer.nullWriter());
    }

    static Job computeStats(Path image) {
        return out -> StatsText.formatLines(Stats.of(image, WORKERS), 10);
    }

    static Job dump(Path image) {
        return out -> JsonLinesWriter.write(
                ImportedImage.readProgram(image, null, List.of(), WORKERS, warning -> {}), WORKERS, lines -> {});
    }

    static Job convertToPdb(Path image) {
        return out -> PdbConverter.withDefaults().emitter(EMITTER).convert(image, out);
    }

    static Job emit(Path model) {
        return out -> {
            Program program = JsonLinesReader.read(model, WORKERS);
            if (program.target() == Target.WINDOWS_X86_64) {
                EMITTER.emit(program, CoffObject.at(out));
            } else {
                EMITTER.emit(program, ElfObject.at(out));
            }
        };
    }

    static Job include(Program program, Path object) {
        return program.target() == Target.WINDOWS_X86_64
                ? out -> EMITTER.emit(program, CoffObject.at(out).including(object))
                : out -> EMITTER.emit(program, ElfObject.at(out).including(object));
    }

    static Job attach(Program program, Path binary) {
        return out -> EMITTER.emit(program, Attachment.to(binary, out));
    }

    static Job readStacks(Path capture) {
        return out -> {
            TextReport report = new TextReport(Writer.nullWriter());
            CallTree tree = new CallTree();
            try (Stacks stacks = Stacks.open(capture, List.of(), List.of())) {
                stacks.forEach(WORKERS, stack -> {
                    report.add(stack);
                    tree.add(stack);
                });
            }
            tree.writeFolded(Writer.nullWriter());
        };
    }

    /** Completes the class {@code type} from its class file under the class path entry {@code root}. */
    static Job completeClass(Class<?> type, Path root) {
        ProgramBuilder builder = Program.builder(Target.LINUX_X86_64);
        builder.defineMethod(builder.defineClass(type.getName(), layout -> {}), "toString", m -> m.receiver());
        Program bare = builder.build();
        return out -> Completion.of(bare, List.of(root), WORKERS);
    }

    static Job demangle(Path name) {
        return out -> new FunctionName(new String(Files.readAllBytes(name), UTF_8)).signature();
    }
}
