package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;
import static org.dvalin.testing.Sample.HELLO_VALUES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrintersTest {
    private static final String ABC = "(3) = {\"a\", \"b\", \"c\"}";
    private static final String MAP = "(3) = {[\"a\"] = 1, [\"b\"] = 2, [\"c\"] = 3}";
    private static final String CIRCLE = "Values$Circle@ = {name = \"wheel\", radius = 1.5}";

    /** The expected output of both debuggers, without object addresses. */
    private static final Map<String, String> EXPECTED_VALUES = Map.ofEntries(
            Map.entry("label", "\"first\""),
            Map.entry("numbers", "int[3] = {10, 20, 30}"),
            Map.entry("outline", CIRCLE),
            Map.entry("this->shape", CIRCLE),
            Map.entry("this->latin", "\"café \\\"au lait\\\"\\n\""),
            Map.entry("this->wide", "\"日本 😀\""),
            Map.entry("this->nothing", "null"),
            Map.entry("this->boxes", "java.lang.Object[8] = {true, -1, 'x', 2, 1000, 1099511627776, 0.1, 2.5}"),
            Map.entry("this->suits", "Values$Suit[2] = {CLUBS, HEARTS}"),
            Map.entry("this->grid", "int[2][] = {int[2] = {1, 2}, int[1] = {3}}"),
            Map.entry("this->builder", "java.lang.StringBuilder \"so far\""),
            Map.entry(
                    "this->nested",
                    "HashMap(1) = {[\"primes\"] = java.util.ImmutableCollections$ListN(3) = {2, 3, 5}}"),
            Map.entry(
                    "this->ring",
                    "Values$Link@ = {next = Values$Link@ = {next = Values$Link@ <cycle>, id = 2}, id = 1}"),
            Map.entry("this->selfish", "ArrayList(1) = {java.util.ArrayList(1) <cycle>}"));

    @TempDir
    Path directory;

    private static Transcript runGdb(Gdb gdb, List<?> files, List<String> commands) {
        List<?> arguments = List.of("-iex", "add-auto-load-safe-path " + ((Path) files.get(0)).getParent(), files);
        Transcript session = gdb.run(arguments, commands.toArray(String[]::new));
        assertThat(session.getFullOutput()).doesNotContain("Python Exception", "Traceback");
        return session;
    }

    private static Transcript runGdbAtBreakpoint(Gdb gdb, String... commands) {
        return runGdb(
                gdb,
                List.of(HELLO_VALUES.getRewrittenImage()),
                addPrintCommands(List.of("break Values::inspect", "run"), commands));
    }

    private static List<String> addPrintCommands(List<String> first, String... last) {
        List<String> commands = new ArrayList<>(first);
        EXPECTED_VALUES.keySet().stream().sorted().forEach(expression -> commands.add("p " + expression));
        commands.addAll(List.of(last));
        return commands;
    }

    private static void assertValues(Transcript session) {
        EXPECTED_VALUES.forEach((expression, text) -> assertThat(session.getOutput("p " + expression)
                        .replaceAll("@\\p{XDigit}+", "@")
                        .replace("nullptr", "null"))
                .as(expression)
                .endsWith(text));
    }

    @OnEachGdb
    void gdbShowsValuesAndCollections(Gdb gdb) {
        Transcript session = runGdbAtBreakpoint(
                gdb, "p this->lists", "p this->sets", "p this->maps", "p Values::motto", "p *outline", "frame");
        assertValues(session);
        assertThat(session.getOutput("p this->lists"))
                .containsSubsequence(
                        ".ArrayList" + ABC,
                        "LinkedList" + ABC,
                        "ArrayDeque" + ABC,
                        "Vector" + ABC,
                        "CopyOnWriteArrayList" + ABC,
                        "Arrays$ArrayList" + ABC,
                        "UnmodifiableRandomAccessList" + ABC,
                        "ListN" + ABC,
                        "List12(1) = {\"a\"}",
                        "List12(2) = {\"a\", \"b\"}",
                        "SingletonList(1) = {\"a\"}",
                        "EmptyList(0)");
        assertThat(session.getOutput("p this->sets"))
                .containsSubsequence(
                        "HashSet" + ABC,
                        "LinkedHashSet(3) = {\"c\", \"b\", \"a\"}",
                        "TreeSet" + ABC,
                        "Set12(1) = {\"a\"}")
                .containsPattern("SetN\\(3\\) = \\{(\"[abc]\"(, )?){3}}");
        assertThat(session.getOutput("p this->maps"))
                .containsSubsequence(
                        "HashMap" + MAP,
                        "LinkedHashMap(3) = {[\"c\"] = 3, [\"b\"] = 2",
                        "TreeMap" + MAP,
                        "ConcurrentHashMap" + MAP,
                        "UnmodifiableMap(3) = {[\"c\"] = 3",
                        "Map1(1) = {[\"a\"] = 1}",
                        "MapN(3) = {",
                        "[\"b\"] = 2",
                        "HashMap(0)");
        assertThat(session.getOutput("p Values::motto")).endsWith("\"look\"");
        assertThat(session.getOutput("p *outline")).contains("Values$Circle@", "radius = 1.5");
        assertThat(session.getOutput("frame")).contains("label=\"first\"", "numbers=int[3] = {...}");
    }

    /** GraalVM for JDK 21 allocates objects below the heap base. */
    @Test
    void followsReferenceBelowHeapBase() {
        Transcript session = runGdbAtBreakpoint(
                Gdb.SYSTEM,
                "set $copy = (long) &__data_start",
                "set var *(long (*)[3]) $copy = *(long (*)[3]) label",
                "set var *(long *) &this->nothing = $copy - $r14",
                "print $copy < $r14",
                "print this->nothing");

        assertThat(session.getOutput("print $copy < $r14")).endsWith("= true");
        assertThat(session.getOutput("print this->nothing")).endsWith("= \"first\"");
    }

    @OnEachGdb
    void truncatesLargeAndCorruptObjects(Gdb gdb) {
        String chain = "(('_z_.java.util.LinkedList' *) this->chain)";
        Transcript session = runGdbAtBreakpoint(
                gdb,
                "p this->huge",
                "p this->longText",
                "p *this",
                "set print elements unlimited",
                "set var " + chain + "->first->next->next = " + chain + "->first",
                "p this->chain",
                "set print elements 200",
                "set var numbers->len = 2000000000",
                "print numbers",
                "set var (('_z_.java.util.ArrayList' *) this->selfish)->size = 99",
                "p (('_z_.java.util.List' *) this->selfish)",
                "p ('java.lang.String' *) 16",
                "p ('java.lang.String' *) $sp");
        assertThat(session.getOutput("p this->huge"))
                .contains("ArrayList(1000000) = {7, 7,", "...")
                .hasSizeLessThan(1000);
        assertThat(session.getOutput("p this->longText"))
                .contains("\"abab")
                .endsWith("\"...")
                .hasSizeLessThan(300);
        assertThat(session.getOutput("p *this")).hasSizeLessThan(5000);
        assertThat(session.getOutput("p this->chain")).endsWith("{1, 2, <unreadable>}");
        assertThat(session.getOutput("print numbers"))
                .contains("int[2000000000] = {10, 20, 30,")
                .hasSizeLessThan(4000);
        assertThat(session.getOutput("p (('_z_.java.util.List' *) this->selfish)"))
                .endsWith("null, <unreadable>}");
        assertThat(session.getOutput("p ('java.lang.String' *) 16")).endsWith("<no object at 0x10>");
        assertThat(session.getOutput("p ('java.lang.String' *) $sp")).contains("<no object at 0x");
    }

    @Test
    void lldbShowsValuesAndSyntheticChildren() {
        String child =
                "script print(lldb.frame.FindVariable('this').GetChildMemberWithName('maps').GetChildAtIndex(2))";
        List<String> commands = addPrintCommands(List.of(createImportCommand(), "b Values::inspect", "run"), child);
        Transcript session = Lldb.run(HELLO_VALUES.getRewrittenImage(), commands.toArray(String[]::new));
        assertValues(session);
        assertThat(session.getOutput(child)).contains("TreeMap" + MAP);
    }

    private static String createImportCommand() {
        String script = Dvalin.run("printers", HELLO_VALUES.getRewrittenImage())
                .orThrow()
                .out();
        return "command script import " + TempFiles.write("java_printers.py", script);
    }

    @Test
    void bothDebuggersShowValuesFromACore() {
        Path image = HELLO_VALUES.getRewrittenImage();
        Path core = directory.resolve("core");
        // gdb 13 dumps the heap's entire reserved address space, so limit its size.
        Gdb.SYSTEM.run(image, "break Values::inspect", "run -XX:ReservedAddressSpaceSize=64m", "gcore " + core);
        for (Gdb gdb : Gdb.listInstalled()) {
            assertValues(runGdb(gdb, List.of(image, core), addPrintCommands(List.of())));
        }
        assertValues(Lldb.run(
                List.of(image, "--core", core),
                addPrintCommands(List.of(createImportCommand())).toArray(String[]::new)));
    }

    @Test
    void existingScriptsKeepWorkingAndTakePrecedence() throws IOException {
        Path helper = Files.writeString(directory.resolve("helper.py"), """
                class Own:
                    def to_string(self):
                        return "the helper's"
                gdb.current_objfile().pretty_printers.insert(0, lambda v: Own() if "String[]" in str(v.type) else None)
                """);
        Path section = Files.writeString(directory.resolve("section"), "\1" + helper + "\0");
        Tool.of(
                        "objcopy",
                        "--add-section",
                        ".debug_gdb_scripts=" + section,
                        HELLO.getImage(),
                        directory.resolve("with"))
                .runForOutput();
        Path image = directory.resolve("rewritten");
        Dvalin.run("rewrite", directory.resolve("with"), "-o", image, "--split-debug", "--compress", "zlib")
                .orThrow();

        Transcript session =
                runGdb(Gdb.SYSTEM, List.of(image), List.of("break Hello::main", "run", "p args", "p 'Hello.class'"));

        assertThat(session.getOutput("p args")).endsWith("the helper's");
        assertThat(session.getOutput("p 'Hello.class'")).endsWith("class Hello");
    }

    @Test
    void preservesAllocatedScriptSectionOfRust() throws IOException {
        Path rust = Files.writeString(directory.resolve("scripts.s"), """
                .section .debug_gdb_scripts, "aMS", @progbits, 1
                .asciz "\\4loaded\\nprint('ran the loaded script')\\n"
                """);
        Path image = Dvalin.rewrite(Sample.link(HELLO.getObjectFile(), directory.resolve("mixed"), rust));

        Transcript session = runGdb(Gdb.SYSTEM, List.of(image), List.of("break Hello::main", "run"));

        assertThat(session.getStartupOutput()).contains("ran the loaded script");
        assertThat(session.getOutput("run")).contains("args=java.lang.String[0]");
    }
}
