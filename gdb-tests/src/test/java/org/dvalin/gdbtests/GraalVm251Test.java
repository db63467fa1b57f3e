package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Program;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.StaticField;
import org.dvalin.model.X64Register;
import org.dvalin.model.work.Workers;
import org.dvalin.rewriter.ImportedImage;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The DWARF of GraalVM 25.1 to 25.6, whose builder is not on Maven Central, in a handwritten image. */
class GraalVm251Test {
    private static final Path SOURCE = Project.resolveResource("versions/graal-25.1.s");
    private static final Path IMAGE = linkImage(SOURCE);

    private static Path linkImage(Path source) {
        Path image = TempFiles.createPath("app");
        Tool.of("gcc", source, "-o", image).runForOutput();
        return image;
    }

    private static Path linkEditedImage(String target, String replacement) throws IOException {
        String source = Files.readString(SOURCE);
        assertThat(source).contains(target);
        return linkImage(TempFiles.write("edited.s", source.replace(target, replacement)));
    }

    private static Program readProgram(Path image) throws IOException {
        return ImportedImage.readProgram(image, null, List.of(), Workers.onAllCores(), warning -> {});
    }

    @OnEachGdb
    void stopsInClasslessMethodsAndTheirInlinedInstances(Gdb gdb) {
        Transcript session = gdb.run(
                Dvalin.rewrite(IMAGE),
                "break 'demo.Word::twice'",
                "break 'demo.Callback::invoke'",
                "run",
                "backtrace",
                "continue",
                "continue",
                "backtrace");

        assertThat(session.getOutput("break 'demo.Word::twice'")).contains("2 locations");
        assertThat(session.getOutputs("backtrace").get(0))
                .containsSubsequence("demo.Word::twice", "value=20", "Word.java:30", "demo.Main::main", "Main.java:4");
        assertThat(session.getOutputs("continue").get(0))
                .containsSubsequence("demo.Callback::invoke", "argument=40", "Callback.java:7");
        assertThat(session.getOutputs("backtrace").get(1))
                .containsSubsequence("demo.Word::twice", "value=41", "demo.Callback::invoke", "Callback.java:8");
    }

    @OnEachGdb
    void callerKeepsR13OnlyIfItHoldsTheCodeBase(Gdb gdb) throws IOException {
        Path withCodeBase = linkEditedImage(
                "get; string \"_ZN8Loader_111démo.Handle3getEJiv\"; .short 1, 50; .quad INT",
                "initCodeBase; string _ZN54com.oracle.svm.core.graal.snippets.CEntryPointSnippets12initCodeBaseEJvv;"
                        + " .short 1, 50; .quad VOID");
        String[] commands = {"break *invoke", "run", "set $r13 = 4242", "up", "print $r13"};

        assertThat(gdb.run(Dvalin.rewrite(withCodeBase), commands).getOutput("print $r13"))
                .endsWith("= 4242");
        assertThat(gdb.run(Dvalin.rewrite(IMAGE), commands).getOutput("print $r13"))
                .endsWith("<not saved>");
    }

    @Test
    void repeatedTypeUnitsAndConstantsAreReadOnce() throws IOException {
        Program program = readProgram(IMAGE);

        assertThat(program.classes())
                .map(definition -> definition.ref().toString())
                .containsExactlyInAnyOrder(
                        "_objhdr",
                        "java.lang.Class",
                        "stat",
                        "mode_t",
                        "demo.Stat",
                        "demo.Word",
                        "demo.Callback",
                        "demo.Mode",
                        "demo.Main",
                        "Loader_1::démo.Handle");
        assertThat(program.globals()).map(StaticField::name).containsExactly("demo.Stat.class");
        assertThat(program.references()).isEqualTo(new ReferenceEncoding(4, X64Register.R14, 0, 3));
    }

    @Test
    void differentLayoutsWithOneSignatureAreBothKept() throws IOException {
        Path image = linkEditedImage("type_unit MODE\n2:  die 3, demo.Mode;", "type_unit STAT\n2:  die 3, other;");

        assertThat(readProgram(image).classes())
                .map(definition -> definition.ref().name())
                .contains("stat", "other");
    }

    @Test
    void classlessMethodsKeepTheirSourceFiles() throws IOException {
        assertThat(readProgram(IMAGE).methods(ClassRef.of("demo.Word")))
                .map(method -> method.name() + " " + method.source() + ":" + method.line())
                .containsExactly("twice demo/Word.java:30");
    }

    @Test
    void secondRewriteChangesNothing() {
        Path rewritten = Dvalin.rewrite(IMAGE);

        Tool.of("llvm-dwarfdump-19", "--verify", "--quiet", rewritten).runForOutput();
        assertThat(Dvalin.rewrite(rewritten)).hasSameBinaryContentAs(rewritten);
    }

    @ParameterizedTest
    @ValueSource(strings = {"twice", "_ZN5twiceEJii", "_ZN99999demo.Word5twiceEJii", "_ZN9demo.Word5twice"})
    void rejectsLinkageNameWithoutClass(String linkageName) throws IOException {
        Path image = linkEditedImage("_ZN9demo.Word5twiceEJii", linkageName);

        CommandResult result = Dvalin.run("rewrite", image, "-o", TempFiles.createPath("out"));

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(".debug_info", "linkage name specifies no class");
    }

    @Test
    void verifyAdvisesRewriteForPlaceholderSignature() {
        assertThat(Dvalin.run("verify", IMAGE).out())
                .contains("classless-method (3)")
                .doesNotContain("dangling-reference", "build the file again");
    }

    @Test
    void verifyComparesClasslessMethodsWithThoseOfTheirClass() throws IOException {
        Path changed = linkEditedImage(".short 2, 30;", ".short 2, 29;");

        Dvalin.run("verify", Dvalin.rewrite(IMAGE), "--against", IMAGE).orThrow();
        assertThat(Dvalin.run("verify", Dvalin.rewrite(changed), "--against", IMAGE)
                        .out())
                .contains("only in the original, the method int demo.Word::twice(int) at line 30");
    }
}
