package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.Sample.HELLO_FULL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfSymbol;
import org.dvalin.testing.CodeAddresses;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.InlineStacks;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.testing.frames.ShadowStack;
import org.junit.jupiter.api.Test;

/** An image built with the Native Image feature passes the rewriter's gdb sessions, and these. */
class FeatureTest extends BreakpointTest {
    private static final int BYTES_PER_SAMPLE = 256;

    @Override
    Path getImage() {
        return HELLO_FULL.getFeatureImage();
    }

    @Test
    void inlineStacksAreThoseOfARewrittenImage() throws IOException {
        // Two builds may lay out methods differently, and occasionally compile a method differently.
        Map<String, ElfSymbol> featureMethods = readMethodSymbols(getImage());
        StringBuilder stockAddresses = new StringBuilder();
        StringBuilder featureAddresses = new StringBuilder();
        Random random = new Random(1);
        for (ElfSymbol method : readMethodSymbols(HELLO_FULL.getImage()).values()) {
            ElfSymbol counterpart = featureMethods.get(method.name());
            for (int i = 0;
                    counterpart != null && counterpart.size() == method.size() && i <= method.size() / BYTES_PER_SAMPLE;
                    i++) {
                long offset = random.nextLong(method.size());
                stockAddresses.append(String.format("%#x%n", method.value() + offset));
                featureAddresses.append(String.format("%#x%n", counterpart.value() + offset));
            }
        }
        List<List<String>> expected = readInlineStacks(HELLO_FULL.getRewrittenImage(), stockAddresses);
        List<List<String>> actual = readInlineStacks(getImage(), featureAddresses);
        List<String> differences = new ArrayList<>();
        for (int i = 0; i < expected.size(); i++) {
            if (!expected.get(i).isEmpty() && !expected.get(i).equals(actual.get(i))) {
                differences.add(expected.get(i) + " became " + actual.get(i));
            }
        }
        assertThat(expected).filteredOn(stack -> stack.size() > 1).hasSizeGreaterThan(10_000);
        assertThat(differences).hasSizeLessThan(expected.size() / 200);
    }

    private static Map<String, ElfSymbol> readMethodSymbols(Path image) throws IOException {
        Map<String, ElfSymbol> methods = new TreeMap<>();
        try (ElfFile elf = ElfFile.open(image)) {
            elf.readSymbols(Elf.SHT_SYMTAB).stream()
                    .filter(symbol ->
                            symbol.type() == Elf.STT_FUNC && symbol.name().startsWith("_ZN"))
                    .forEach(symbol -> methods.put(symbol.name(), symbol));
        }
        return methods;
    }

    /** Ignores the file of a frame whose line is 0, regardless of the file that GraalVM specifies. */
    private static List<List<String>> readInlineStacks(Path image, CharSequence addresses) {
        CodeAddresses file = new CodeAddresses(TempFiles.write("addresses", addresses.toString()));
        try (Stream<List<String>> stacks = InlineStacks.readStacks(file, image)) {
            return stacks.map(stack -> stack.stream()
                            .map(frame -> frame.replaceAll(".*/sources/| \\(discriminator.*", ""))
                            .map(frame -> frame.endsWith(":0") ? "no line" : frame)
                            .toList())
                    .toList();
        }
    }

    @OnEachGdb
    void typesAndStaticsMatchRewrittenImage(Gdb gdb) {
        String[] commands = {
            "set language c++",
            "ptype/om 'java.util.HashMap'",
            "ptype/om '_objhdr'",
            "ptype/om 'java.lang.String[]'",
            "ptype/om 'long[]'",
            "ptype '_z_.java.lang.String'",
            "whatis 'org.graalvm.nativeimage.c.type.CIntPointer'",
            "ptype/m 'java.lang.Shutdown'",
        };
        Transcript expected = gdb.run(HELLO_FULL.getRewrittenImage(), commands);
        Transcript actual = gdb.run(getImage(), commands);
        for (String command : commands) {
            List<String> expectedLines = expected.getOutput(command).lines().toList();
            assertThat(actual.getOutput(command)).doesNotContain("No symbol");
            assertThat(actual.getOutput(command).lines()).containsAll(expectedLines);
            // Only the feature knows the static final fields, which GraalVM's DWARF omits.
            assertThat(actual.getOutput(command).lines().filter(line -> !expectedLines.contains(line)))
                    .allMatch(line -> line.matches(" *(static .*|public:|protected:|private:)"));
        }
    }

    @OnEachGdb
    void followsObjectsFromVariablesAndClassObjects(Gdb gdb) {
        String[][] expected = {
            {"this->value", "= 3"},
            {"*this->name->value->data@2", "\"p0\""},
            {"*this->hub->name->value->data@11", "\"Hello$Point\""},
            {"*'Hello.class'.name->value->data@5", "\"Hello\""},
        };
        GdbAssertions.assertPrintedValues(gdb, getImage(), "'Hello$Point::toString'", expected);
    }

    @OnEachGdb
    void printersShowObjectsAndStatics(Gdb gdb) {
        List<?> arguments =
                List.of("-iex", "add-auto-load-safe-path " + getImage().getParent(), getImage());
        String powers = "print 'java.math.BigDecimal::BIG_TEN_POWERS_TABLE'";
        Transcript session = gdb.run(arguments, "break 'Hello$Point::toString'", "run", "print this", powers);
        assertThat(session.getOutput("print this")).contains("Hello$Point@", "name = \"p0\"", "value = 3");
        assertThat(session.getOutput(powers)).contains("java.math.BigInteger[19] = {");
    }

    @Test
    void gdbFindsTheCallerAndItsRegistersAtEveryInstruction() {
        assertThat(new ShadowStack(HELLO_FULL, getImage()).run(Gdb.SYSTEM, getImage(), 200))
                .allSatisfy(phase -> {
                    assertThat(phase.steps()).isGreaterThan(20);
                    assertThat(phase.wrongCallers() + phase.wrongRegisters()).isZero();
                });
    }

    @Test
    void rewriteIsLosslessAndAddsIndexAndDwzCompatibleForms() {
        Path rewritten = Dvalin.rewrite(getImage());
        Dvalin.run("verify", rewritten, "--against", getImage()).orThrow();
        assertThat(Tool.of("readelf", "-SW", rewritten).runForOutput()).contains(".gdb_index");
        assertThat(Tool.of("dwz", rewritten).run().orThrow().err()).isEmpty();
    }

    @Test
    void preservesOtherBuilderOutputs() {
        assertThat(getImage().resolveSibling("sources/Hello.java"))
                .hasSameTextualContentAs(Project.resolvePath("gdb-tests/native-image/samples/Hello.java"));
        assertThat(getImage().resolveSibling("sources/java/lang/String.java")).exists();
        assertThat(Tool.of("readelf", "-p", ".debug.svm.imagebuild.arguments", getImage())
                        .runForOutput())
                .contains("-H:Class=Hello");
    }

    @Test
    void objectIsUnderOneThirdOfGraalVmSize() throws IOException {
        assertThat(Files.size(getImage().resolveSibling("hello-full.o")))
                .isLessThan(Files.size(HELLO_FULL.getObjectFile()) / 3);
    }
}
