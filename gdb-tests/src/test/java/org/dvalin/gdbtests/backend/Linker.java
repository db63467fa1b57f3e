package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.model.Target;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** The linkers that must accept dvalin's objects. A linker warning fails the test. */
enum Linker {
    BFD("ld.bfd"),
    GOLD("ld.gold"),
    LLD("ld.lld-19");

    private final String program;

    Linker(String program) {
        this.program = program;
    }

    /** Links with no C library. */
    Path link(Target target, Object... arguments) {
        String prefix = target == Target.LINUX_AARCH64 && this != LLD ? "aarch64-linux-gnu-" : "";
        return run(List.of(prefix + program, "--eh-frame-hdr"), arguments);
    }

    /** Links through gcc, which runs the ld in the directory passed to {@code -B}. */
    Path linkWithLibc(Object... arguments) throws IOException {
        Path directory = TempFiles.createDirectory();
        Files.createSymbolicLink(directory.resolve("ld"), Path.of("/usr/bin", program));
        return run(List.of("gcc", "-B", directory), arguments);
    }

    private static Path run(List<?> command, Object... arguments) {
        Path output = TempFiles.createPath("linked");
        CommandResult result = Tool.of(command, "-o", output, arguments).run().orThrow();
        assertThat(result.err()).as(result.command()).isEmpty();
        return output;
    }

    /** Compiles C or assembly to an object. The extension of {@code name} selects the language. */
    static Path compile(String name, String source, Object... compiler) {
        Path object = TempFiles.createPath("compiled.o");
        Tool.of(compiler, "-c", TempFiles.write(name, source), "-o", object).runForOutput();
        return object;
    }

    static Map<String, Long> readSymbols(Path file) throws IOException {
        Map<String, Long> symbols = new HashMap<>();
        try (ElfFile elf = ElfFile.open(file)) {
            elf.readSymbols(Elf.SHT_SYMTAB).stream()
                    .filter(symbol -> symbol.isDefined())
                    .forEach(symbol -> symbols.put(symbol.name(), symbol.value()));
        }
        return symbols;
    }
}
