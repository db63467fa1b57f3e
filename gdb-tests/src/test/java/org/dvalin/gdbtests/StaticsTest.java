package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.ORACLE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Transcript;

/** The static fields of {@code shop.Scopes}. */
class StaticsTest {
    /** By default the runtime reserves 32 GiB of address space, all of which gcore would write. */
    private static final String RUN = "run -XX:ReservedAddressSpaceSize=64m scopes 7919 3";
    /** The C function that {@code Thread.sleep} blocks in. */
    private static final String BREAK_IN_LIBC = "break pthread_cond_timedwait thread 1";

    private static final Map<String, String> MUTABLE = Map.of("Scopes::total", "28", "Scopes::lastSize", "LARGE");
    private static final Map<String, String> CONSTANTS = Map.of(
            "Scopes::MAX_ITEMS", "250",
            "Scopes::MAX_CENTS", "9000000000",
            "Scopes::TAX_RATE", "0.19",
            "Scopes::ENABLED", "true");

    @OnEachGdb
    void staticsPrintInLibcInEveryThreadAndInACore(Gdb gdb) {
        for (Path image : List.of(ORACLE.getRewrittenImage(), ORACLE.getFeatureImage())) {
            Path core = TempFiles.createPath("core");
            String inEveryThread = "thread apply all -q print 'shop.Scopes::total'";
            Transcript session = assertPrints(
                    gdb,
                    List.of(image),
                    MUTABLE,
                    "break Scopes.java:85",
                    RUN,
                    BREAK_IN_LIBC,
                    "continue",
                    "delete",
                    "set $r14 = 8",
                    inEveryThread,
                    "gcore " + core);
            assertThat(session.getOutput("continue")).contains("pthread_cond_timedwait");
            assertThat(session.getOutput(inEveryThread).lines())
                    .hasSizeGreaterThan(1)
                    .allMatch(line -> line.endsWith("= 28"));
            assertPrints(gdb, List.of(image, core), MUTABLE);
            assertThat(Lldb.run(List.of(image, "-c", core), "target variable total")
                            .getFullOutput())
                    .contains("total = 28");
        }
    }

    @OnEachGdb
    void registerIsUsedWhenThereAreSeveralIsolates(Gdb gdb) {
        assertPrints(
                gdb,
                List.of(ORACLE.getRewrittenImage()),
                MUTABLE,
                "break Scopes.java:85",
                RUN,
                "set var __heap_base = -1");
    }

    @OnEachGdb
    void classPathSuppliesCompileTimeConstants(Gdb gdb) {
        Path image = ORACLE.getRewrittenImage(
                "--class-path", ORACLE.getImage().resolveSibling("classes").toString());
        assertPrints(gdb, List.of(image), CONSTANTS, "break Scopes.java:85", RUN);
        assertThat(Lldb.run(image, "target variable MAX_ITEMS").getFullOutput())
                .contains("= 250")
                .doesNotContain("error");
    }

    @OnEachGdb
    void featureSuppliesFinalFieldsAndHidesFieldsWhoseValueIsNotStored(Gdb gdb) {
        List<Path> image = List.of(ORACLE.getFeatureImage());
        assertPrints(gdb, image, CONSTANTS, "break Scopes.java:85", RUN);
        Map<String, String> expected = Map.of(
                "Scopes::GREETING", "\"welcome\"",
                "Scopes$Size::LARGE", "LARGE",
                "Scopes$Defaults::PRIMES", "int[3] = {2, 3, 5}",
                "Scopes$Defaults::retryCount", "7",
                "Scopes$Defaults::writeOnlyLabel", "\"welcome\"");
        // The builder allocates no storage for a primitive that is never read.
        String printCount = "print 'shop.Scopes$Defaults::writeOnlyCount'";
        Transcript session = assertPrints(gdb, image, expected, "break Scopes.java:85", RUN, printCount);
        assertThat(session.getOutput(printCount)).startsWith("No symbol \"");
    }

    private static Transcript assertPrints(Gdb gdb, List<Path> files, Map<String, String> expected, String... setUp) {
        List<String> commands = new ArrayList<>(List.of(setUp));
        expected.keySet().forEach(name -> commands.add("print 'shop." + name + "'"));
        List<?> arguments = Stream.concat(Stream.of("-iex", "set auto-load safe-path /"), files.stream())
                .toList();
        Transcript session = gdb.run(arguments, commands.toArray(String[]::new));
        expected.forEach((name, value) -> assertThat(session.getOutput("print 'shop." + name + "'"))
                .as(name)
                .endsWith("= " + value));
        return session;
    }
}
