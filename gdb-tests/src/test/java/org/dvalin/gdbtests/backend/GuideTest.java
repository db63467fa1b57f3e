package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The code in the guides works. {@code scripts/test-outside-project} runs the library's first program. */
class GuideTest {
    private static final String IMPORTS = """
            import static org.dvalin.model.AArch64Register.*;
            import static org.dvalin.model.Primitive.*;
            import static org.dvalin.model.X64Register.*;
            import java.io.*;
            import java.nio.file.*;
            import java.util.*;
            """;
    /** The values that a snippet may use without declaring them. */
    private static final String FIELDS = """
            ProgramBuilder program; Method method; ElfFile elf; long start, end, bias;
            Registers registers; Memory memory; Symbolizer symbolizer;
            """;

    static List<String> readCodeBlocks(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Project.resolvePath(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    static List<String> listPagesWithSnippets() throws IOException {
        List<String> pages = new ArrayList<>();
        for (String name : Project.resolvePath("docs").toFile().list()) {
            if (!readCodeBlocks("docs/" + name, "java").isEmpty()) {
                pages.add("docs/" + name);
            }
        }
        return pages;
    }

    /** Imports only the packages that a module exports to everyone. */
    private static String formatImports(String page) throws IOException {
        StringBuilder imports = new StringBuilder(IMPORTS);
        for (String module : Project.resolvePath("").toFile().list()) {
            Path descriptor = Project.resolvePath(module + "/src/main/java/module-info.java");
            if (Files.exists(descriptor)) {
                Pattern.compile("exports (\\S+);")
                        .matcher(Files.readString(descriptor))
                        .results()
                        .forEach(export -> imports.append("import " + export.group(1) + ".*;\n"));
            }
        }
        // Two released classes have this name.
        String owner = page.equals("docs/unwinding.md") ? "unwind" : "writer.elf.frame";
        return imports + "import org.dvalin." + owner + ".FrameTable;\n";
    }

    @ParameterizedTest
    @MethodSource("listPagesWithSnippets")
    void everySnippetCompiles(String page) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-d", TempFiles.createDirectory().toString()));
        StringBuilder snippets = new StringBuilder(formatImports(page)).append("class Snippets {\n" + FIELDS);
        for (String block : readCodeBlocks(page, "java")) {
            Matcher program = Pattern.compile("public class (\\w+)").matcher(block);
            if (program.find()) {
                arguments.add(TempFiles.write(program.group(1) + ".java", block).toString());
            } else {
                snippets.append("void snippet" + snippets.length() + "() throws Exception {\n" + block + "}\n");
            }
        }
        arguments.add(TempFiles.write("Snippets.java", snippets + "}").toString());
        ByteArrayOutputStream errors = new ByteArrayOutputStream();

        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));

        assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
    }

    @Test
    void modelFormatExampleIsDebuggable() throws IOException {
        Path model = TempFiles.write(
                "answer.jsonl", readCodeBlocks("docs/model-format.md", "json").get(0));
        Path code = Linker.compile(
                "answer.s", readCodeBlocks("docs/model-format.md", "asm").get(0), "gcc");
        Path object = TempFiles.createPath("answer.o");
        Dvalin.run("emit", model, "--include", code, "-o", object).orThrow();
        Transcript session = Gdb.SYSTEM.run(
                Linker.BFD.linkWithLibc(object), "break Answer.java:9", "run", "bt", "next", "info locals");
        assertThat(session.getOutput("bt")).containsSubsequence("twice", "(half=21)", ":9", "main", ":4");
        assertThat(session.getOutput("info locals")).isEqualTo("result = 42");
    }
}
