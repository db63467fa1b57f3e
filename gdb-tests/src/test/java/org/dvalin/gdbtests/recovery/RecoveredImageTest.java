package org.dvalin.gdbtests.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.dvalin.model.Address;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Scopes;
import org.dvalin.model.X64Register;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.classfile.MethodResolver;
import org.dvalin.rewriter.ImportedImage;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.testing.recovery.RecoveryAccuracy;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A stripped copy of a real image, against the DWARF that GraalVM wrote for it. */
class RecoveredImageTest {
    private static final String BREAKPOINT = "break 'java.io.PrintStream::writeln'";
    private static Path original;
    private static Path stripped;
    private static Path recovered;
    private static Path withSignatures;

    @BeforeAll
    static void recover() {
        original = Sample.HELLO_FULL.getImage();
        stripped = RecoveryAccuracy.strip(original);
        recovered = Dvalin.rewrite(stripped);
        String jdk = Tool.of(Project.resolvePath("gdb-tests/native-image/find-jdk"))
                .runForOutput()
                .strip();
        withSignatures =
                Dvalin.rewrite(recovered, "--class-path", jdk, "--class-path", original.resolveSibling("classes"));
    }

    private static Transcript debug(Gdb gdb, Path image, String... commands) {
        return gdb.run(List.of("-iex", "set auto-load safe-path /", image), commands);
    }

    @Test
    void methodsAndStacksMatchDwarf() throws IOException {
        RecoveryAccuracy accuracy = new RecoveryAccuracy(original, recovered);

        assertThat(accuracy.foundStartCount).isEqualTo(accuracy.methodCount).isGreaterThan(8000);
        assertThat((double) accuracy.equalNameCount / accuracy.methodCount).isGreaterThanOrEqualTo(0.999);
        assertThat((double) accuracy.identicalButForPlaceholderCount / accuracy.callCount)
                .isGreaterThanOrEqualTo(0.95);
        assertThat(accuracy.conflicts).isEmpty();
    }

    @Test
    void outputRunsAndPassesVerify() {
        assertThat(Tool.of(recovered).runForOutput())
                .isEqualTo(Tool.of(original).runForOutput());
        assertThat(Dvalin.run("verify", recovered).status()).isZero();
        assertThat(Dvalin.run("verify", withSignatures).status()).isZero();
    }

    /** A breakpoint on a row that starts inside an instruction would corrupt the program. */
    @Test
    void everyLineStartsAtCallInstruction() throws IOException {
        Set<Long> calls = new HashSet<>(RecoveryAccuracy.listCalls(stripped));

        List<String> rows =
                Files.readAllLines(CodeAddresses.ofLineTable(recovered).file());

        assertThat(rows).hasSizeGreaterThan(50_000).allMatch(row -> calls.contains(Long.decode(row)));
    }

    @ParameterizedTest
    @MethodSource("org.dvalin.testing.Gdb#listInstalled")
    void gdbBreaksOnMethodAndPrintsJavaStack(Gdb gdb) {
        String print = "print ('java.lang.Object' *) ";
        Transcript session = debug(gdb, recovered, BREAKPOINT, "run", "bt", print + "$rdi", print + "$rsi");

        assertThat(session.getOutput("bt"))
                .containsPattern("#0 .*PrintStream::writeln.*\\(\\)\n")
                .containsPattern("Hello::main.* at Hello.java:22")
                .contains("JavaMainWrapper::run");
        assertThat(session.getOutput(print + "$rdi")).contains("java.io.PrintStream@");
        assertThat(session.getOutput(print + "$rsi")).contains("\"Hello [Point[name=p0, value=3]");
    }

    @ParameterizedTest
    @MethodSource("org.dvalin.testing.Gdb#listInstalled")
    void classPathAddsParametersAtEntry(Gdb gdb) {
        Transcript session =
                debug(gdb, withSignatures, "break 'Hello::main'", "run one two", "print args", "stepi", "print args");

        assertThat(session.getOutput("run one two")).contains("Hello.java:18");
        assertThat(session.getOutputs("print args"))
                .containsExactly("$1 = java.lang.String[2] = {\"one\", \"two\"}", "$2 = <optimized out>");
    }

    @Test
    void signaturesAndEntryLocationsMatchDwarf() throws IOException {
        Map<Address, Code> expected =
                readCode(original).stream().collect(Collectors.toMap(Code::address, code -> code));
        List<Location> compared = new ArrayList<>();
        int signatureCount = 0;
        for (Code code : readCode(withSignatures)) {
            Code reference = expected.get(code.address());
            if (!MethodResolver.hasUnknownSignature(code.method())) {
                signatureCount++;
                assertThat(code.method().signature().parameters())
                        .as("%s", code)
                        .isEqualTo(reference.method().signature().parameters());
                Map<Integer, Location> locations = readEntryLocations(code);
                Map<Integer, Location> referenceLocations = readEntryLocations(reference);
                assertThat(locations).as("%s", code).containsAllEntriesOf(referenceLocations);
                compared.addAll(referenceLocations.values());
            }
        }
        assertThat(signatureCount).isGreaterThan(4000);
        assertThat(compared).contains(Location.register(X64Register.R9), Location.register(X64Register.XMM0));
    }

    private static List<Code> readCode(Path image) throws IOException {
        return ImportedImage.readProgram(image, null, List.of(), Workers.onAllCores(), warning -> {})
                .code();
    }

    private static Map<Integer, Location> readEntryLocations(Code code) {
        CodeColumns columns = new CodeColumns();
        code.unpack(columns);
        LiveRanges ranges = columns.liveRanges();
        Map<Integer, Location> locations = new HashMap<>();
        for (int i = 0; i < ranges.count(); i++) {
            boolean isParameter = ranges.scope(i) == Scopes.ROOT
                    && ranges.variable(i) < code.method().parameters().size();
            if (isParameter && ranges.start(i) == 0 && ranges.location(i) instanceof Location.InRegister) {
                locations.put(ranges.variable(i), ranges.location(i));
            }
        }
        return locations;
    }

    @Test
    void stacksWalksCoreOfStrippedImage() throws IOException {
        Path core = stripped.resolveSibling("core");
        String breakpoint = "break 'Hello$Point::toString'";
        Gdb.SYSTEM.run(
                List.of("-s", recovered, "-e", stripped),
                breakpoint,
                "run -XX:ReservedAddressSpaceSize=64m",
                "stepi",
                "gcore " + core);

        assertThat(Dvalin.run("stacks", core).orThrow().out())
                .containsSubsequence(
                        "Hello$Point::toString",
                        "java.lang.String::valueOf",
                        "Hello::main",
                        "Hello.java:22",
                        "__libc_start_main");
    }

    @Test
    void rewriteFillsProxyMethodsOfPlainDebugInfo() throws IOException {
        Path image = Sample.HELLO.getImage();
        Path reference = Dvalin.rewrite(RecoveryAccuracy.strip(image));

        assertThat(new RecoveryAccuracy(image, reference).deeperCalls).hasSizeGreaterThan(100);
        RecoveryAccuracy filled = new RecoveryAccuracy(Sample.HELLO.getRewrittenImage(), reference);
        assertThat(filled.deeperCalls).isEmpty();
        assertThat(filled.conflicts).isEmpty();
    }
}
