package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.windows.ExternalPdbReader;
import org.dvalin.testing.windows.ExternalPdbReader.ReportedFrame;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.testing.windows.Wine;
import org.dvalin.writer.codeview.CoffObject;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WindowsDebuggingTest {
    private static Path buildShopImage(PdbProducer producer) throws IOException {
        return producer.buildImage(ShopFixture.MODEL, ShopFixture.CODE, InlineSites.FLAT);
    }

    @ParameterizedTest
    @EnumSource
    void programRunsAndWinedbgShowsStackAndLocals(PdbProducer producer) throws IOException {
        Path image = buildShopImage(producer);
        assertThat(Wine.createCommand(image).run().status()).isEqualTo(ShopFixture.EXIT_STATUS);
        String session = Wine.createCommand("winedbg", image.getFileName())
                .inDirectory(image.getParent())
                .input("break Cart::log\ncont\nbt\ninfo locals\nup\ninfo locals\nprint *this\nkill\nquit\n")
                .runForOutput();
        assertThat(session)
                .containsSubsequence(
                        "Stopped on breakpoint 1",
                        "Cart::log(amount=0x2a) [Z:\\src\\Cart.java:41]",
                        "Cart::total+0x2a(",
                        "Cart.java:13]",
                        "Cart::main+0x15() [Z:\\src\\Cart.java:7]",
                        "int amount=0x2a (parameter ECX)",
                        "class Cart* this=",
                        "int count=0x3 (parameter EBX)",
                        "int sum=0x2a (local [RBP+4])",
                        "price=0xe");
    }

    @Test
    void emitCommandMatchesLibraryOutput() throws IOException {
        Path expected = TempFiles.createPath("api.obj");
        Emitter.withDefaults()
                .emit(
                        ShopFixture.MODEL,
                        CoffObject.at(expected).including(ShopFixture.CODE).inlineSites(InlineSites.NESTED));
        Path model = ShopFixture.writeModel();
        Path object = TempFiles.createPath("cli.obj");
        Dvalin.run("emit", model, "--format=coff", "--inline-sites=nested", "--include", ShopFixture.CODE, "-o", object)
                .orThrow();
        assertThat(object).hasSameBinaryContentAs(expected);
        assertThat(Dvalin.run("emit", model, "--include", object, "-o", expected)
                        .err())
                .contains("already has CodeView");
    }

    @Test
    void rawMachineCodeLinksAndRuns() throws IOException {
        ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64);
        ClassRef owner = program.defineClass("Exit", c -> c.source("/Exit.java"));
        // sub rsp, 40; mov ecx, 7; call ExitProcess
        MachineCode start = new MachineCode("start", HexFormat.of().parseHex("4883ec28b907000000e8ffffffff"))
                .call(10, "ExitProcess");
        program.code(program.defineMethod(owner, "main", m -> {}), start.address(), start.size(), code -> {
            code.line(0, code.root(), 3).frame().allocate(4, 40);
        });
        Path object = TempFiles.createPath("exit.obj");
        Emitter.withDefaults().emit(program.build(), CoffObject.at(object).withCode(List.of(start)));
        Path image = WindowsToolchain.link("/debug", object);
        assertThat(Wine.createCommand(image).run().status()).isEqualTo(7);
        assertThat(ExternalPdbReader.LLVM_SYMBOLIZER.readFrames(image, List.of(WindowsToolchain.TEXT + 4)))
                .containsExactly(List.of(new ReportedFrame("Exit::main", "/Exit.java", 3)));
    }

    @ParameterizedTest
    @EnumSource
    void inlineOnlyMethodReportsOwnNameFileAndLine(PdbProducer producer) throws IOException {
        Path image = buildShopImage(producer);
        for (ExternalPdbReader reader : ExternalPdbReader.values()) {
            assertThat(reader.readFrames(image, List.of(ShopFixture.HOT_LOOP)).get(0))
                    .as("%s", reader)
                    .containsExactly(
                            new ReportedFrame("Sums::hot", "/src/Sums.java", 102),
                            new ReportedFrame("Cart::total", "/src/Cart.java", 12));
        }
    }

    @ParameterizedTest
    @EnumSource
    void lldbShowsClassesStaticsAndVariablesAndBreaksByNameAndLine(PdbProducer producer) throws IOException {
        String session = ExternalPdbReader.createLldbCommand(
                        buildShopImage(producer),
                        List.of("-o", "type lookup Cart"),
                        List.of("-o", "target variable Cart::carts"),
                        List.of("-o", "image lookup -v -a " + ShopFixture.HOT_LOOP),
                        List.of("-o", "breakpoint set -F Cart::total"),
                        List.of("-o", "breakpoint set -f Cart.java -l 13"))
                .runForOutput();
        assertThat(session)
                .containsSubsequence(
                        "class Cart : public Entity {",
                        "static int carts;",
                        "int total(int);",
                        "static void log(int);",
                        "int price;",
                        "(int) Cart::carts = 5",
                        "name = \"left\", type = \"int\"",
                        "name = \"this\", type = \"Cart *\"",
                        "Breakpoint 1: where = app.exe`Cart::total",
                        "Breakpoint 2: where = app.exe`Cart::total + 34 at Cart.java:13")
                .containsPattern("name = \"sum\".*RBP\\+4");
    }

    @ParameterizedTest
    @EnumSource
    void eachProcedureHasCorrectFrameProcRecord(PdbProducer producer) throws IOException {
        String symbols = Tool.of("llvm-pdbutil-19", "dump", "-symbols", PdbFile.beside(buildShopImage(producer)))
                .runForOutput()
                .replaceAll("\\s+", " ");
        assertThat(symbols)
                .containsPattern(formatFramePattern("Cart::main", 40, 0, "RSP", ""))
                .containsPattern(formatFramePattern("Cart::total", 56, 16, "RBP", ""))
                .containsPattern(formatFramePattern("Cart::log", 0, 0, "RSP", "inlined "));
    }

    private static String formatFramePattern(String method, int size, int saved, String base, String flags) {
        return ("`%s` parent = [^\\[]* \\| S_FRAMEPROC \\[size = 32] size = %d, [^|]* saved registers = %d, [^|]*"
                        + " local fp reg = %s, param fp reg = %4$s flags = %s\\d+ \\|")
                .formatted(method, size, saved, base, flags);
    }
}
