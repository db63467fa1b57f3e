package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Program;
import org.dvalin.model.Target;
import org.dvalin.testing.RandomProgram;
import org.dvalin.testing.RandomProgram.SourceFrame;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InlineFramesTest {
    private static final RandomProgram GENERATED = new RandomProgram(5, 4, 16, 250);
    private static final Program MODEL =
            GENERATED.build(Target.WINDOWS_X86_64, GENERATED::getBlockAddress).withSourceRoot("/src");
    private static final Path CODE =
            WindowsToolchain.assembleBlankCode(RandomProgram.CODE_SYMBOL, GENERATED.getBlockSize());

    @ParameterizedTest
    @CsvSource({"LINKER,FLAT", "LINKER,NESTED", "DIRECT,FLAT", "DIRECT,NESTED"})
    void everyReaderMatchesModelAtEveryAddress(PdbProducer producer, InlineSites layout) throws IOException {
        ExpectedStacks stacks = new ExpectedStacks();
        for (int range = 0; range < GENERATED.getRangeCount(); range++) {
            List<List<SourceFrame>> chains = GENERATED.computeStacks(range);
            for (int offset = 0; offset < GENERATED.getRangeSize(range); offset++) {
                stacks.add(
                        WindowsToolchain.TEXT + GENERATED.getRangeStart(range) + offset,
                        chains.get(offset / 4).stream()
                                .map(frame -> new ReportedFrame(frame.method(), "/src/" + frame.file(), frame.line()))
                                .toList());
            }
        }
        Path image = producer.buildImage(MODEL, CODE, layout);
        stacks.assertReportedBy(ExternalPdbReader.LLVM_SYMBOLIZER, image, layout);
        stacks.assertReportedBy(ExternalPdbReader.DBGHELP, image, layout);
        stacks.assertReportedBy(ExternalPdbReader.LLDB, image, layout, InlineFramesTest::matchesIgnoringChangedFiles);
    }

    /** Once an inlined method switches to another file, lldb loses the file of its later lines and call sites. */
    private static boolean matchesIgnoringChangedFiles(List<ReportedFrame> expected, List<ReportedFrame> actual) {
        boolean same = expected.size() == actual.size();
        for (int i = 0; same && i < actual.size(); i++) {
            ReportedFrame frame = actual.get(i);
            boolean lost =
                    i == 0 ? frame.file().isEmpty() : expected.get(i).file().endsWith("Included.kt");
            String file = lost && i < actual.size() - 1 ? expected.get(i).file() : frame.file();
            same = expected.get(i).equals(new ReportedFrame(frame.function(), file, frame.line()));
        }
        return same;
    }

    @Test
    void depthLimitRetainsOuterFrames() throws IOException {
        Path image = PdbProducer.DIRECT.buildImage(
                Emitter.withDefaults().maxInlineDepth(1), ShopFixture.MODEL, ShopFixture.CODE, InlineSites.FLAT);
        new ExpectedStacks()
                .add(
                        ShopFixture.HOT_LOOP,
                        new ReportedFrame("Cart::outer", "/src/Cart.java", 21),
                        new ReportedFrame("Cart::total", "/src/Cart.java", 12))
                .assertReportedBy(ExternalPdbReader.LLVM_SYMBOLIZER, image, InlineSites.FLAT);
    }

    @Test
    void outputIsIndependentOfThreadCountAndModelOrder() throws IOException {
        RandomProgram larger = new RandomProgram(6, 60, 400, 5000);
        Path code = WindowsToolchain.assembleBlankCode(RandomProgram.CODE_SYMBOL, larger.getBlockSize());
        Path linked = WindowsToolchain.link("/debug:symtab", code);
        List<Path> directories = List.of(TempFiles.createDirectory(), TempFiles.createDirectory());
        for (int i = 0; i < 2; i++) {
            Program program = larger.build(Target.WINDOWS_X86_64, larger::getBlockAddress, i, 1 + 6 * i);
            Emitter emitter = Emitter.withDefaults().threads(1 + 6 * i);
            emitter.emit(program, CoffObject.at(directories.get(i).resolve("app.obj")));
            emitter.emit(program, PdbFile.attach(linked, directories.get(i).resolve("app.exe")));
        }
        for (String name : List.of("app.obj", "app.exe", "app.pdb")) {
            assertThat(directories.get(0).resolve(name))
                    .hasSameBinaryContentAs(directories.get(1).resolve(name));
        }
    }
}
