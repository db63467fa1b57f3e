package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.rewriter.Attachment;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The oracle for dvalin's index is gdb's lookup result in the same file without an index. */
class GdbIndexTest {
    private static final Path RESOURCES = Project.resolvePath("gdb-tests/src/test/resources/index");
    private static final Pattern SYMBOL =
            Pattern.compile("^\\[ *\\d+] (.*):((?:\\s+\\d+ \\[.*])++)$", Pattern.MULTILINE);
    private static final Pattern ENTRY = Pattern.compile("(\\d+) \\[\\w+, (\\w+)");

    /** One in this many dotted names is looked up. */
    private static final int SAMPLING_INTERVAL = Integer.getInteger("dvalin.sampling", 50);

    private static Path indexed;
    private static Path unindexed;
    private static Map<String, IndexEntry> gdbEntries;

    private record IndexEntry(String kind, Set<String> units) {}

    @BeforeAll
    static void linkImageWithCUnit() {
        Path helper = TempFiles.createPath("helper.o");
        Tool.of("gcc", "-g", "-O2", "-ffunction-sections", "-c", RESOURCES.resolve("helper.c"), "-o", helper)
                .runForOutput();
        indexed = Dvalin.rewrite(Sample.link(
                HELLO.getObjectFile(), TempFiles.createPath("hello"), helper, "-Wl,--gc-sections,-u,record__entry"));
        assertThat(hasIndex(indexed)).isTrue();
        unindexed = removeIndex(indexed);
        Gdb.SYSTEM.run(unindexed, "save gdb-index " + unindexed.getParent());
        Path indexedByGdb = TempFiles.createPath("indexed-by-gdb");
        Tool.of("objcopy", "--add-section", ".gdb_index=" + unindexed + ".gdb-index", unindexed, indexedByGdb)
                .runForOutput();
        gdbEntries = readIndexEntries(indexedByGdb);
        // gdb parses a method named signed as the type int, and canonicalizes the names of built-in base types.
        gdbEntries.keySet().removeIf(name -> name.matches(".*(::int|unsigned \\w+)"));
    }

    @Test
    void containsEveryEntryOfGdbGeneratedIndex() {
        Map<String, IndexEntry> actualEntries = readIndexEntries(indexed);
        assertThat(gdbEntries).containsKeys("java.lang.String::length", "int []", "doubled", "CLOSED", "Hello.class");
        assertThat(gdbEntries).allSatisfy((name, indexEntry) -> {
            assertThat(actualEntries).containsKey(name);
            if (!indexEntry.kind.equals("type")) {
                assertThat(actualEntries.get(name).units).as(name).containsAll(indexEntry.units);
            }
        });
    }

    @OnEachGdb
    void namesResolveIdenticallyWithoutIndex(Gdb gdb) {
        List<String> names = new ArrayList<>();
        gdbEntries.forEach((name, indexEntry) -> {
            if (!name.contains(".") || name.hashCode() % SAMPLING_INTERVAL == 0) {
                names.add(indexEntry.kind + " " + name);
            }
        });
        assertThat(resolveNames(gdb, indexed, names))
                .isEqualTo(resolveNames(gdb, unindexed, names))
                .contains("function doubled is [", "type ledger_t is (", "variable shared_ledger is shared_ledger");
    }

    @OnEachGdb
    void gdbUsesIndexWithoutWarningOrExpandingOtherUnits(Gdb gdb) {
        String[] commands = {
            "break 'java.util.ArrayList::grow'", "pipe maint print objfiles | grep gdb_index", "maint info symtabs"
        };
        Transcript session = gdb.run(List.of("-iex", "set auto-load off", indexed), commands);
        assertThat(session.getStartupOutput()).isEmpty();
        assertThat(session.getOutput(commands[0])).startsWith("Breakpoint 1 at");
        assertThat(session.getOutput(commands[1])).contains(".gdb_index: version 8");
        assertThat(session.getOutput(commands[2]).split("struct compunit_symtab \\*\\) 0x\\w+\\)\\s+debugformat"))
                .hasSizeBetween(2, 20);
    }

    @OnEachGdb
    void findsLoaderQualifiedAndNonAsciiNames(Gdb gdb) throws IOException {
        Path program = buildProgram("cc", new ClassRef("app", "läden.Käse"), "<größe>");
        assertThat(hasIndex(program)).isTrue();
        List<String> names =
                List.of("type app::läden.Käse", "function app::läden.Käse::<größe>", "function läden.Käse::<größe>");
        assertThat(resolveNames(gdb, program, names))
                .isEqualTo(resolveNames(gdb, removeIndex(program), names))
                .doesNotContain("None");
    }

    @OnEachGdb
    void findsAnonymousClassConstructorByDisplayName(Gdb gdb) throws IOException {
        String command = "break 'shop.Cart$1::_1'";
        assertThat(gdb.run(buildProgram("cc", ClassRef.of("shop.Cart$1"), "1"), command)
                        .getOutput(command))
                .startsWith("Breakpoint 1 at");
    }

    @Test
    void omitsIndexThatCouldBeIncomplete() throws IOException {
        assertThat(hasIndex(buildProgram("c++", ClassRef.of("shop.Cart"), "add")))
                .isFalse();
        assertThat(hasIndex(buildProgram("cc", ClassRef.of("Pair<int,int>"), "add")))
                .isFalse();
        assertThat(hasIndex(buildProgram("cc", ClassRef.of("shop.Cart"), "add")))
                .isTrue();
    }

    @Test
    void indexMovesToDebugFileAndIsOmittedForLinesOnly() {
        Path split = Dvalin.rewrite(indexed, "--split-debug");
        assertThat(hasIndex(split)).isFalse();
        assertThat(hasIndex(Path.of(split + ".debug"))).isTrue();
        assertThat(hasIndex(Dvalin.rewrite(indexed, "--lines-only"))).isFalse();
    }

    private static Path buildProgram(String compiler, ClassRef owner, String name) throws IOException {
        Path code = TempFiles.createPath("code.o");
        Tool.of("as", "--noexecstack", "-o", code)
                .input(".globl code\ncode: nop\nret\n")
                .runForOutput();
        Path linked = TempFiles.createPath("linked");
        Tool.of(compiler, "-g", TempFiles.write("main.c", "int main() {}\n"), code, "-o", linked)
                .runForOutput();
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
        Method method = program.defineMethod(
                program.defineClass(owner, c -> c.source("Cart.java").size(8)), name, m -> m.line(3));
        program.code(method, Address.symbol("code"), 2, body -> {});
        Emitter.withDefaults().emit(program.build(), Attachment.inPlace(linked));
        return linked;
    }

    private static Path removeIndex(Path file) {
        Path copy = TempFiles.createPath("plain");
        Tool.of("objcopy", "--remove-section", ".gdb_index", file, copy).runForOutput();
        return copy;
    }

    private static boolean hasIndex(Path file) {
        return Tool.of("readelf", "-SW", file).runForOutput().contains(".gdb_index");
    }

    private static String resolveNames(Gdb gdb, Path file, List<String> names) {
        return gdb.createCommand(
                        List.of("-iex", "set auto-load off", file), "source " + RESOURCES.resolve("resolve.py"))
                .env("NAMES", TempFiles.write("names", String.join("\n", names)))
                .runForOutput();
    }

    private static Map<String, IndexEntry> readIndexEntries(Path file) {
        Map<String, IndexEntry> entries = new TreeMap<>();
        Matcher symbol = SYMBOL.matcher(
                Tool.of("readelf", "--debug-dump=gdb_index", file).runForOutput());
        while (symbol.find()) {
            for (Matcher entry = ENTRY.matcher(symbol.group(2)); entry.find(); ) {
                entries.computeIfAbsent(symbol.group(1), name -> new IndexEntry(entry.group(2), new HashSet<>()))
                        .units
                        .add(entry.group(1));
            }
        }
        return entries;
    }
}
