package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.rewriter.Rewriter;
import org.dvalin.testing.RandomProgram;
import org.dvalin.unwind.symbols.Symbolizer;
import org.dvalin.writer.elf.object.ElfObject;

/** Calls the library entry point that the first argument selects, for {@link StartUpBenchmark}. */
final class SingleApiCall {
    private SingleApiCall() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(
                switch (arguments[0]) {
                    case "emit" -> emit(Path.of(arguments[1]));
                    case "rewrite" -> Rewriter.withDefaults().rewrite(Path.of(arguments[1]), Path.of(arguments[2]));
                    case "symbolize" -> symbolize(Path.of(arguments[1]), Long.decode(arguments[2]));
                    case "none" -> "";
                    default -> throw new IllegalArgumentException(arguments[0]);
                });
    }

    private static String emit(Path object) throws IOException {
        RandomProgram random = new RandomProgram(1, 3, 8, 16);
        Program program = random.build(Target.LINUX_X86_64, random::getBlockAddress);
        return Emitter.withDefaults().emit(program, ElfObject.at(object)).bytes() + " bytes";
    }

    private static String symbolize(Path image, long address) throws IOException {
        try (Symbolizer symbolizer = Symbolizer.open(image, List.of(), warning -> {})) {
            return String.valueOf(symbolizer.frames(address).get(0).file());
        }
    }
}
