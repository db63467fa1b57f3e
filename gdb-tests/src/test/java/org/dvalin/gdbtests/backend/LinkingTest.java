package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.Target.LINUX_X86_64;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.rewriter.Attachment;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.writer.elf.object.ElfObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A link must preserve unwind data and non-Java units, and must not misattribute discarded code. */
class LinkingTest {
    /** {@code relay} is local, has no frame pointer and no unwind data, and calls its function pointer argument. */
    private static final String RELAY = """
            .section .text.enter,"ax"
            .globl enter
            enter: .cfi_startproc
                jmp relay
                .cfi_endproc
            .section .text.relay,"ax"
            relay: sub $40, %rsp
                call *%rdi
                add $40, %rsp
                ret
            .section .text.small,"ax"
            .globl small, large
            small: .fill 16, 1, 0xc3
            .section .text.large,"ax"
            large: .fill 0x8000, 1, 0xc3
            .section .note.GNU-stack,""
            """;

    /** Throws an exception through {@code relay}, which requires .eh_frame. */
    private static final Path THROWER = Linker.compile("thrower.cc", """
            #include <stdio.h>
            extern "C" void enter(void (*)());
            static void leaf() { throw 1; }
            int main() { try { enter(leaf); } catch (int) { puts("caught"); } }
            """, "g++", "-g", "-fPIC", "-fcf-protection");

    private final Path code = Linker.compile("relay.s", RELAY, "gcc");
    private final Path object = TempFiles.createPath("out.o");
    private final ProgramBuilder program = Program.builder(LINUX_X86_64);
    private final ClassRef owner = program.defineClass("Relay", c -> c.source("Relay.java"));

    private void defineMethod(String symbol, int size, int line) {
        Method method = program.defineMethod(owner, symbol, m -> m.line(line));
        program.code(method, Address.symbol(symbol), size, code -> {
            if (symbol.equals("relay")) {
                code.frame().allocate(4, 40).release(10, 40);
            } else {
                code.line(1, code.inline(code.root(), method, line), line + 1).frame();
            }
        });
    }

    private ElfObject.Summary emit(ElfObject output) throws IOException {
        return Emitter.withDefaults().emit(program.build(), output);
    }

    @ParameterizedTest
    @EnumSource
    void exceptionsUnwindThroughTheBackendsCode(Linker linker) throws IOException {
        defineMethod("relay", 11, 10);
        defineMethod("enter", 5, 20);
        defineMethod("small", 16, 30);
        assertThat(emit(ElfObject.at(object).including(code)).framesOnlyForDebuggers())
                .isZero();
        Path library = linker.linkWithLibc("-shared", "-Wl,--gc-sections", object);
        for (List<?> linkArguments : List.of(List.of("-pie", object), List.of("-static", object), List.of(library))) {
            Path linked = linker.linkWithLibc("-Wl,--gc-sections", THROWER, linkArguments, "-lstdc++");
            assertThat(Tool.of(linked).runForOutput()).as("%s", linkArguments).isEqualTo("caught\n");
        }
    }

    @ParameterizedTest
    @EnumSource
    void attachingAddsUnwindDataAndKeepsTheOtherUnits(Linker linker) throws IOException {
        defineMethod("relay", 11, 10);
        Path bare = linker.linkWithLibc(THROWER, code, "-lstdc++");
        assertThat(Tool.of(bare).run().status()).isNotZero();
        Path attached = TempFiles.createPath("attached");
        Emitter.withDefaults().emit(program.build(), Attachment.to(bare, attached));
        assertThat(Tool.of(attached).runForOutput()).isEqualTo("caught\n");
        assertThat(Gdb.SYSTEM.run(attached, "break leaf", "run", "bt").getOutput("bt"))
                .containsSubsequence("thrower.cc:3", "Relay::relay", "Relay.java:10", "thrower.cc:4");
    }

    @ParameterizedTest
    @EnumSource
    void debugOnlyObjectReportsDebuggerOnlyFrames(Linker linker) throws IOException {
        defineMethod("relay", 11, 10);
        assertThat(emit(ElfObject.at(object)).framesOnlyForDebuggers()).isOne();
        Path global = Linker.compile("relay.s", ".globl relay\n" + RELAY, "gcc");
        Path linked = linker.linkWithLibc(THROWER, global, object, "-lstdc++");
        assertThat(Gdb.SYSTEM.run(linked, "break leaf", "run", "bt").getOutput("bt"))
                .containsSubsequence("leaf", "Relay.java:10", "thrower.cc:4");
        assertThat(Tool.of("readelf", "-lW", linked).runForOutput()).doesNotContain("RWE");
    }

    @Test
    void debugOnlyObjectKeepsControlFlowProtection() throws IOException {
        emit(ElfObject.at(object));
        Path library = Linker.BFD.link(LINUX_X86_64, "-shared", THROWER, object);
        assertThat(Tool.of("readelf", "-n", library).runForOutput()).contains("IBT, SHSTK");
    }

    @ParameterizedTest
    @EnumSource
    void discardedMethodsDoNotShadowLiveOnes(Linker linker) throws IOException {
        defineMethod("large", 0x8000, 40);
        defineMethod("small", 16, 30);
        defineMethod("enter", 5, 20);
        Path debugOnlyObject = TempFiles.createPath("alone.o");
        emit(ElfObject.at(debugOnlyObject));
        emit(ElfObject.at(object).including(code));
        for (List<Path> objects : List.of(List.of(object), List.of(debugOnlyObject, code))) {
            Path linked = linker.linkWithLibc("-pie", "-Wl,--gc-sections", objects, THROWER, "-lstdc++");
            Map<String, Long> symbols = Linker.readSymbols(linked);
            assertThat(symbols).doesNotContainKey("small");
            List<String> live = List.of("0x%x".formatted(symbols.get("enter")), "0x%x".formatted(symbols.get("main")));
            assertThat(Tool.of("llvm-symbolizer-19", "--obj", linked, live).runForOutput())
                    .containsSubsequence("Relay.java:20", "main", "thrower.cc:4")
                    .doesNotContain("large");
            assertThat(Gdb.SYSTEM.run(linked, "info line *" + live.get(0)).getFullOutput())
                    .contains("Line 20 of");
        }
    }

    @ParameterizedTest
    @EnumSource
    void nonPieExecutableDiscardsLargeMethods(Linker linker) throws IOException {
        defineMethod("large", 0x8000, 40);
        emit(ElfObject.at(object).including(code).discardableUpTo(0x200000));
        Path linked = linker.link(LINUX_X86_64, "--gc-sections", "-e", "enter", object);
        assertThat(Linker.readSymbols(linked)).containsKey("relay").doesNotContainKey("large");
    }

    @ParameterizedTest
    @EnumSource
    void preservesSectionGroupsAndAddrsigTable(Linker linker) throws IOException {
        String shared = "inline int twice(int x) { static int calls; return 2 * x + calls++; }\n";
        Path backend = Linker.compile(
                "a.cc",
                shared + "int (*taken)(int) = twice; extern \"C\" int work() { return taken(20); }",
                "clang-19");
        Path other = Linker.compile(
                "b.cc", shared + "extern \"C\" int work(); int main() { return twice(0) + work(); }", "clang-19");
        defineMethod("work", 4, 50);
        emit(ElfObject.at(object).including(backend));
        assertThat(Tool.of("llvm-readelf-19", "--addrsig", "-g", object).runForOutput())
                .containsSubsequence("[_Z5twicei]", "Address-significant", "_Z5twicei");
        assertThat(Tool.of(linker.linkWithLibc(other, object)).run().status()).isEqualTo(41);
    }

    @Test
    void linksMoreThan65535Sections() throws IOException {
        List<MachineCode> functions = new ArrayList<>();
        for (int i = 0; i < 66_000; i++) {
            functions.add(new MachineCode("piece" + i, new byte[4]));
        }
        Path wide = TempFiles.createPath("wide.o");
        Emitter.withDefaults()
                .emit(Program.builder(LINUX_X86_64).build(), ElfObject.at(wide).withCode(functions));
        // This symbol sorts last, so its section index exceeds 16 bits.
        defineMethod("piece9999", 4, 60);
        emit(ElfObject.at(object).including(wide));
        Path linked = Linker.LLD.link(LINUX_X86_64, "-shared", object);
        String address = "0x%x".formatted(Linker.readSymbols(linked).get("piece9999"));
        assertThat(Tool.of("llvm-symbolizer-19", "--obj", linked, address).runForOutput())
                .contains("Relay.java:60");
    }
}
