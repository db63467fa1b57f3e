package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.junit.jupiter.api.Test;

class UnitRangesTest {
    private static Path writeFunction(String name) {
        return TempFiles.write(name + ".s", ".globl %s\n%<s: ret\n.section .note.GNU-stack,\"\"\n".formatted(name));
    }

    private static String formatMethod(String name) {
        return """
                {"record":"method","id":"%s","class":"A","name":"%<s"}
                {"record":"code","method":"%<s","address":{"symbol":"%<s"},"size":1,"rows":[{"offset":0,"line":2}]}
                """.formatted(name);
    }

    @Test
    void nonJavaFunctionBetweenTwoMethodsKeepsItsLine() {
        Path linked = TempFiles.createPath("linked");
        Path object = TempFiles.createPath("between.o");
        Tool.of("gcc", "-g", "-c", TempFiles.write("between.c", "int between(void) { return 1; }\n"), "-o", object)
                .runForOutput();
        Tool.of("gcc", writeFunction("main"), object, writeFunction("last"), "-o", linked)
                .runForOutput();
        Path model = TempFiles.write("model.jsonl", """
                {"record":"program","version":1,"target":"linux_x86_64"}
                {"record":"class","name":"A","source":"A.java"}
                """ + formatMethod("main") + formatMethod("last"));
        Path attached = TempFiles.createPath("attached");
        Dvalin.run("emit", model, "--attach", linked, "-o", attached).orThrow();
        String address = Tool.of("nm", linked).runForOutput().replaceAll("(?s).*\\b(\\w+) T between\n.*", "0x$1");

        for (Path image : List.of(attached, Dvalin.rewrite(attached))) {
            assertThat(Tool.of("llvm-symbolizer-19", "--obj", image, address).runForOutput())
                    .contains("between.c:1");
            assertThat(Gdb.SYSTEM.run(image, "info line *" + address).getFullOutput())
                    .contains("Line 1 of", "between.c");
        }
    }
}
