package org.dvalin.gdbtests.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.inspect.verify.Check.*;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dvalin.formats.elf.Elf;
import org.dvalin.inspect.verify.Check;
import org.dvalin.inspect.verify.Finding;
import org.dvalin.inspect.verify.Verifier;
import org.dvalin.model.work.Workers;
import org.dvalin.testing.CommandResult;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class VerifyTest {
    private static Path linkEditedBinary(String original, String replacement, String... linkOptions)
            throws IOException {
        return link(editSource(original, replacement), linkOptions);
    }

    /** As {@link #linkEditedBinary}, with DW_LANG_Java and with DW_AT_description in place of DW_AT_producer. */
    private static Path linkAsGraalVm(String original, String replacement) throws IOException {
        return link(editSource(original, replacement)
                .replace("0x25,0x08", "0x5a,0x08")
                .replace("4 # language", "11"));
    }

    private static String editSource(String original, String replacement) throws IOException {
        String source = Files.readString(Project.resolveResource("verify/tiny.s"));
        assertThat(source).contains(original);
        return source.replaceFirst(Pattern.quote(original), replacement);
    }

    private static Path link(String source, String... linkOptions) {
        Path file = TempFiles.write("tiny.s", source);
        Path binary = file.resolveSibling("tiny");
        Tool.of("gcc", "-nostdlib", "-static-pie", file, linkOptions, "-o", binary)
                .runForOutput();
        return binary;
    }

    private static List<Finding> verifyFile(Path file, Path original) throws IOException {
        return new Verifier(Workers.onAllCores()).verify(file, original).findings();
    }

    static Stream<Arguments> listErrorCases() {
        return Stream.of(
                arguments(UNREADABLE, "6 # function", "99", "unknown abbreviation 99"),
                arguments(DANGLING_REFERENCE, "int - info # variable type", "int - info + 1", "in Tiny.java refers to"),
                arguments(DANGLING_REFERENCE, ".long callee", ".long callee + 1", "refers to"),
                arguments(DANGLING_REFERENCE, ".long callee", ".long 0x5000", "refers to 0x5000"),
                arguments(FILE_INDEX, "1, 10 # declared at", "2, 10", "DW_AT_decl_file 2"),
                arguments(FILE_INDEX, "1, 11 # called at", "3, 11", "DW_AT_call_file 3"),
                arguments(FILE_INDEX, "4, 1 # file", "4, 2", "is in file 2"),
                arguments(JAVA_LANGUAGE, "4 # language", "11", "Tiny.java"),
                arguments(SCOPE_OUTSIDE_PARENT, "inner, resume", "inner, end + 1", "DW_TAG_inlined_subroutine"),
                arguments(SCOPE_OUTSIDE_PARENT, "Tiny.java, _start", "Tiny.java, inner", "DW_TAG_subprogram"),
                arguments(LINE_COVERAGE, "2, 4, 0, 1, 1 # last row", "2, 2, 0, 1, 1", "run at 0x"),
                arguments(
                        OVERLAPPING_UNITS,
                        "# more units",
                        "unit Other.java, resume, end+2\n.byte 0\n9:",
                        "in Tiny.java and in Other.java"),
                arguments(UNREADABLE, "abbreviation 8, 0x1d, 0", "abbreviation 8, 0x1d, 1", "ends inside a list"),
                arguments(UNREADABLE, "abbreviation 5,", "abbreviation 4,", "defines a code twice"),
                arguments(UNIT_PADDING, "# more units", ".long 0", ".debug_info has zeros from 0x"),
                arguments(
                        FRAME_RULE,
                        "cfa_offset 16",
                        "cfa_offset 16\n.cfi_offset %rbp, -16",
                        "+0x1, register 6, in .eh_frame"),
                arguments(
                        FRAME_RULE,
                        "cfa_offset 16",
                        "cfa_offset 16\n.cfi_undefined %rip",
                        "+0x1, the return address, in .eh_frame"),
                arguments(ADDRESS_INDEX, "end - _start, 0, 0", "1, 0, 0", "run at 0x"),
                arguments(MISSING_EH_FRAME, ".text", ".cfi_sections .debug_frame\n.text", "run at 0x"),
                arguments(FRAME_RULE, "cfa_offset 16", "cfa_offset 24", "+0x1, in .eh_frame"));
    }

    static Stream<Arguments> listChangeCases() {
        return Stream.of(
                arguments(
                        CHANGED_STACK,
                        "\"leaf\"",
                        "\"twig\"",
                        "has leaf inlined at Tiny.java:11, and this file has twig"),
                arguments(CHANGED_STACK, "1, 11 # called at", "1, 12", "this file has leaf inlined at Tiny.java:12"),
                arguments(CHANGED_STACK, "inner, resume", "inner + 1, resume", "this file has no counterpart"),
                arguments(
                        CHANGED_LINE,
                        "3, 20, 1 # inlined line",
                        "3, 21, 1",
                        "Tiny.java:30, and this file has Tiny.java:31"),
                arguments(CHANGED_VARIABLE, "1, 0x53 # location", "1, 0x54", "has int count of run in register 4"),
                arguments(
                        CHANGED_VARIABLE, "1, 0x53 # location", "0", "in register 3, and this file has no counterpart"),
                arguments(CHANGED_VARIABLE, "\"count\"", "\"total\"", "this file has int total"),
                arguments(
                        CHANGED_STATEMENT,
                        "3, 20, 1 # inlined line",
                        "3, 20, 6, 1",
                        "Tiny.java:30 is a statement only in the original"),
                arguments(
                        CHANGED_PROLOGUE_END,
                        "3, 20, 1 # inlined line",
                        "3, 20, 10, 1",
                        "Tiny.java:30 is a prologue end only in this file"),
                arguments(
                        CHANGED_FRAME,
                        "cfa_offset 16",
                        "cfa_offset 16\n.cfi_undefined %r12",
                        "the rule for register 12"),
                arguments(CHANGED_VARIABLE, ".byte 4, 5", ".byte 4, 4", "has int (4-byte DW_ATE_float) count"),
                arguments(CHANGED_TYPE, ".byte 4, 5", ".byte 2, 5", "Tiny::size is a field of type int, at 12"),
                arguments(CHANGED_TYPE, "12 # field offset", "8", "Tiny::size is a field of type int, at 12"),
                arguments(CHANGED_TYPE, "16 # class size", "24", "Tiny takes 16 bytes"));
    }

    @ParameterizedTest(name = "{0}: {2}")
    @MethodSource("listErrorCases")
    void errorTriggersOnlyItsCheck(Check check, String validText, String replacement, String example)
            throws IOException {
        assertThat(verifyFile(linkEditedBinary(validText, replacement), null))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.check()).isEqualTo(check);
                    assertThat(finding.example()).contains(example);
                });
    }

    @ParameterizedTest(name = "{0}: {2}")
    @MethodSource("listChangeCases")
    void changeIsReportedOnlyAgainstOriginal(Check check, String validText, String replacement, String example)
            throws IOException {
        Path changed = linkEditedBinary(validText, replacement);
        assertThat(verifyFile(changed, null)).isEmpty();
        assertThat(verifyFile(changed, linkEditedBinary("", "")))
                .filteredOn(finding -> finding.check() == check)
                .singleElement()
                .satisfies(finding -> assertThat(finding.example()).contains(example));
    }

    @Test
    void reportsFdesMissingFromEhFrameHdr() throws IOException {
        assertThat(verifyFile(linkEditedBinary("", "", "-Wl,--no-eh-frame-hdr"), null))
                .extracting(Finding::check)
                .containsExactly(EH_FRAME_INDEX);
    }

    @Test
    void everyCheckIsTriggeredByTest() {
        assertThat(Stream.concat(
                        // MutationTest triggers the next two, and GraalVm251Test and VariableValuesTest the last two.
                        Stream.of(EH_FRAME_INDEX, GDB_INDEX, DEBUG_LINK, CLASSLESS_METHOD, VARIABLE_LOCATION),
                        Stream.concat(listErrorCases(), listChangeCases()).map(test -> test.get()[0])))
                .containsAll(List.of(Check.values()));
    }

    @Test
    void equivalentLocationEncodingIsNoChange() throws IOException {
        assertThat(verifyFile(linkEditedBinary("1, 0x53 # location", "2, 0x90, 3"), linkEditedBinary("", "")))
                .isEmpty();
    }

    @Test
    void graalVmMayLoseAStatementOnlyIfItsLineKeepsAnother() throws IOException {
        String rows = ".byte 2, 1, 3, 20, 1 # inlined line\n        .byte 2, 4,";
        String twoRows = ".byte 2, 1, 3, 20, %s 1, 2, 1, %s 1, 2, 3,";
        Path original = linkAsGraalVm(rows, twoRows.formatted("", ""));
        assertThat(verifyFile(linkEditedBinary(rows, twoRows.formatted("", "6,")), original))
                .isEmpty();
        assertThat(verifyFile(linkEditedBinary(rows, twoRows.formatted("6,", "")), original))
                .filteredOn(finding -> finding.check() == CHANGED_STATEMENT)
                .singleElement()
                .satisfies(finding -> assertThat(finding.example()).contains("Tiny.java:30"));
    }

    @Test
    void graalVmRegistersAreRenumberedOnlyOnX64() throws IOException {
        String location = "1, 0x53 # location";
        Path original = linkAsGraalVm(location, "2, 0x90, 64");
        Path sameNumber = linkEditedBinary(location, "2, 0x90, 64");
        Path abiNumber = linkEditedBinary(location, "2, 0x90, 71");
        assertThat(verifyFile(abiNumber, original)).extracting(Finding::check).doesNotContain(CHANGED_VARIABLE);
        assertThat(verifyFile(sameNumber, original)).extracting(Finding::check).contains(CHANGED_VARIABLE);
        for (Path file : List.of(original, sameNumber, abiNumber)) {
            byte[] bytes = Files.readAllBytes(file);
            int machineOffset = 18;
            bytes[machineOffset] = (byte) Elf.EM_AARCH64;
            Files.write(file, bytes);
        }
        assertThat(verifyFile(sameNumber, original)).isEmpty();
        assertThat(verifyFile(abiNumber, original)).extracting(Finding::check).containsExactly(CHANGED_VARIABLE);
    }

    @Test
    void rejectsOriginalWithDifferentCode() throws IOException {
        CommandResult result = Dvalin.run(
                "verify", linkEditedBinary("", ""), "--against", linkEditedBinary("inner:  nop", "inner: cld"));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("is not the original", ".text").hasLineCount(1);
    }

    @Test
    void reportsEachGraalVmErrorOnceWithRemedy() {
        CommandResult result = Dvalin.run("verify", Sample.HELLO_FP.getImage());
        assertThat(result.status()).isEqualTo(1);
        for (Check check : List.of(FILE_INDEX, JAVA_LANGUAGE, MISSING_EH_FRAME, FRAME_RULE)) {
            assertThat(result.out()).containsOnlyOnce(check.id() + " (").contains(check.breaks(), check.cure());
        }
    }

    @Test
    void rewrittenImageIsValidAndLossless() {
        for (Sample sample : List.of(Sample.HELLO_FULL, Sample.HELLO_FP)) {
            CommandResult result = Dvalin.run("verify", sample.getRewrittenImage(), "--against", sample.getImage());
            assertThat(result.orThrow().out()).contains("no faults", "variables and types match");
        }
    }

    @Test
    void jsonReportsDepthLimitAsChangedStack() {
        Path limited = Sample.HELLO.getRewrittenImage("--max-inline-depth", "0");
        CommandResult result = Dvalin.run("verify", "--json", limited, "--against", Sample.HELLO.getImage());
        assertThat(result.status()).isEqualTo(1);
        String script = "import json, sys; r = json.load(sys.stdin);"
                + "print(r['passed'], [(f['check'], f['count'] > 1000) for f in r['faults']][0])";
        assertThat(Tool.of("python3", "-c", script).input(result.out()).runForOutput())
                .isEqualTo("False ('changed-stack', True)\n");
    }
}
