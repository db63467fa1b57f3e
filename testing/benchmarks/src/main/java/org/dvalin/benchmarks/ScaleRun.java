package org.dvalin.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.UnitLayout;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.testing.RandomProgram;
import org.dvalin.writer.elf.object.ElfObject;

/** The compiler of {@link ScaleBenchmark}, in a process of its own: {@code ScaleRun DIVISOR DEPTH UNITS OUT}. */
public final class ScaleRun {
    private ScaleRun() {}

    static RandomProgram createProgram(int divisor) {
        return new RandomProgram(1, 20_000 / divisor, 200_000 / divisor, 30_000_000 / divisor);
    }

    public static void main(String[] arguments) throws IOException {
        Program program = createProgram(Integer.parseInt(arguments[0]))
                .build(Target.LINUX_X86_64, RandomProgram::getOwnSymbolAddress);
        Emitter.withDefaults()
                .maxInlineDepth(Integer.parseInt(arguments[1]))
                .units(UnitLayout.valueOf(arguments[2]))
                .emit(program, ElfObject.at(Path.of(arguments[3])));
        System.out.println(
                program.code().stream().mapToLong(code -> code.inlineCount()).sum() + " scopes");
    }
}
