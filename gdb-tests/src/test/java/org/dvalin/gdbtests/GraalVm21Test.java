package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.dvalin.fuzz.Seeds;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Comparison;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.VariableLocations;
import org.junit.jupiter.api.Test;

/** DWARF specific to GraalVM for JDK 21, in a minimal image. The benchmark {@code other-images} uses a real image. */
class GraalVm21Test {
    /** Makes {@code size} a method of the word type {@code shop.Word}, which has a typedef and no class. */
    private static Path linkImageWithWordMethod(String methodName) {
        return Seeds.buildGraalImage(
                "    shape 19,", """
                    shape 40, 0x2e, 1, 3, 0x0e, 0x6e, 0x0e, 0x49, 0x20, 0x1d, 0x13, 0x3c, 0x19
                    shape 41, 0x16, 0, 3, 0x0e, 0x49, 0x20
                    shape 19,""", ".Lsize:\n", "", ".Lsize_this:\n", "", ".Linlined:\n", """
                .Lsize:
                    entry 40, %s; name _ZN9shop.Word%d%1$sEJiv; .quad INT; .long .Lword - .Lunit
                .Lsize_this:
                    entry 12, this; .quad INT; .byte 1, 0
                .Lword:
                    entry 41, shop.Word; .quad INT
                .Linlined:
                """.formatted(
                                methodName, methodName.length()));
    }

    @OnEachGdb
    void methodDeclaredBeforeTypedefBelongsToThatType(Gdb gdb) {
        Path rewritten = Dvalin.rewrite(linkImageWithWordMethod("peek"));

        assertThat(gdb.run(rewritten, "break 'shop.Word::peek'").getFullOutput())
                .contains("Breakpoint 1 at", "locations");
    }

    @Test
    void lambdaKeepsLinkageName() {
        Path original = Seeds.buildGraalImage(
                "entry 3, shop.Cart;", "entry 3, shop.Lambda/0x7c0;",
                "entry 10, shop.Cart;", "entry 10, shop.Lambda/0x7c0;");

        String dump = Dvalin.run("dump", Dvalin.rewrite(original)).orThrow().out();

        assertThat(dump).contains("shop.Lambda/0x7c0", "_ZN9shop.Cart5totalEJiv");
    }

    /** This version pads its sections, and its location lists share .debug_loc with those of DWARF 4 C units. */
    @Test
    void copiesCUnitWithPaddedTablesAndDropsJavaLocationLists() {
        Path padding = TempFiles.write("filler.s", """
                .section .debug_line;    .zero 3
                .section .debug_aranges; .zero 5
                .section .debug_loc;     .zero 100000
                .section .note.GNU-stack, "", @progbits
                """);
        Path original = TempFiles.createPath("mixed");
        Path java = Project.resolveResource("fuzz/graal.s");
        Path c = Project.resolveResource("fuzz/tiny.c");
        Path object = TempFiles.createPath("tiny.o");
        Tool.of("gcc", "-O2", "-gdwarf-4", "-c", c, "-o", object).runForOutput();
        Tool.of("gcc", "-nostdlib", "-static", "-Wl,-e,start,--eh-frame-hdr", java, padding, object, "-o", original)
                .runForOutput();

        Path rewritten = Dvalin.rewrite(original);

        Dvalin.run("verify", rewritten, "--against", original).orThrow();
        Comparison locations = VariableLocations.compare(original, rewritten);
        assertThat(locations.differenceCount()).as("%s", locations).isZero();
        assertThat(locations.comparedCount()).isGreaterThan(5);
        assertThat(rewritten.toFile().length()).isLessThan(100_000);
    }

    @Test
    void verifyMatchesWordMethodAndReportsItsLoss() {
        Path original = linkImageWithWordMethod("peek");

        Dvalin.run("verify", Dvalin.rewrite(original), "--against", original).orThrow();
        CommandResult changed =
                Dvalin.run("verify", Dvalin.rewrite(linkImageWithWordMethod("poke")), "--against", original);

        assertThat(changed.out()).contains("only in the original, the method int shop.Word::peek(int)");
    }
}
