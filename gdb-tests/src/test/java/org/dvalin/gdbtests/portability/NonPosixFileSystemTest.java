package org.dvalin.gdbtests.portability;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dvalin.inspect.stats.Stats;
import org.dvalin.inspect.verify.Verifier;
import org.dvalin.model.Architecture;
import org.dvalin.model.work.Workers;
import org.dvalin.rewriter.Packaging;
import org.dvalin.rewriter.PdbConverter;
import org.dvalin.rewriter.Rewriter;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.recovery.TinyNativeImage;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.unwind.symbols.Symbolizer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The library on a file system with drive letters and backslashes, and without POSIX attributes. */
class NonPosixFileSystemTest {
    private static final String SOURCE = "int main(void) { return 0; }";

    private final FileSystem fileSystem = Jimfs.newFileSystem(Configuration.windows());
    private final Path directory = fileSystem.getPath("C:\\Program Files\\shop");

    @BeforeEach
    void createDirectory() throws IOException {
        assertThat(fileSystem.supportedFileAttributeViews()).doesNotContain("posix", "unix");
        Files.createDirectories(directory);
    }

    @AfterEach
    void closeFileSystem() throws IOException {
        fileSystem.close();
    }

    private Path compile(String name, Object... compiler) throws IOException {
        Path program = TempFiles.createPath(name);
        Tool.of(compiler, "-g", "-x", "c", "-", "-o", program).input(SOURCE).runForOutput();
        return Files.copy(program, directory.resolve(name));
    }

    private List<String> listFiles() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    @Test
    void rewritesAndReadsElfPair() throws IOException {
        Path program = compile(
                "app", "gcc", "-Wl,--section-start=.main=0x800000", "-Dmain=__attribute__((section(\".main\"))) main");
        Files.createFile(directory.resolve(".dvalin-1234.tmp"));

        Rewriter.withDefaults().packaging(Packaging.SPLIT).rewriteInPlace(program);
        Rewriter.withDefaults().rewriteInPlace(program);
        Rewriter.withDefaults().packaging(Packaging.JOINED).rewrite(program, directory.resolve("joined"));

        assertThat(listFiles()).containsExactlyInAnyOrder("app", "app.debug", "joined");
        assertThat(new Verifier(Workers.onAllCores())
                        .verify(program, directory.resolve("joined"))
                        .findings())
                .isEmpty();
        assertThat(Stats.of(program, Workers.onAllCores()).sections())
                .extracting(Stats.Size::name)
                .contains(".debug_info");
        try (Symbolizer symbolizer = Symbolizer.open(program)) {
            assertThat(symbolizer.frames(0x800000)).singleElement().satisfies(frame -> {
                assertThat(frame.function().qualified()).isEqualTo("main");
                assertThat(frame.line()).isEqualTo(1);
            });
        }
    }

    @Test
    void rewritesPeAndMachOImages() throws IOException {
        TinyNativeImage image = TinyNativeImage.of(TinyNativeImage.Version.V24_1);
        Path pe = Files.copy(image.linkPe(), directory.resolve("app.exe"));
        Path machO = Files.copy(image.linkMachO(Architecture.AARCH64), directory.resolve("app"));

        for (Path file : List.of(pe, machO, pe, machO)) {
            Rewriter.withDefaults().rewriteInPlace(file);
            assertThat(new Verifier(Workers.onAllCores()).verify(file, null).functions())
                    .isEqualTo(4);
        }
        assertThat(listFiles()).containsExactlyInAnyOrder("app.exe", "app.pdb", "app", "app.dSYM");
    }

    @Test
    void convertsPeInPlace() throws IOException {
        PdbConverter.Summary summary =
                PdbConverter.withDefaults().convertInPlace(compile("app.exe", WindowsToolchain.GCC));

        assertThat(summary.functions()).isPositive();
        assertThat(listFiles()).containsExactlyInAnyOrder("app.exe", "app.pdb");
    }
}
