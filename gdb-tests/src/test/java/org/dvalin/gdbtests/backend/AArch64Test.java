package org.dvalin.gdbtests.backend;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.model.Target;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An AArch64 program described in JSON Lines, as by a non-Java compiler, and debugged under QEMU. */
@Timeout(120)
class AArch64Test {
    private static final Path MODEL = Project.resolveResource("backend/cart-aarch64.jsonl");
    private static final Path CODE = TempFiles.createPath("cart.o");

    @BeforeAll
    static void assemble() {
        Tool.of("aarch64-linux-gnu-as", Project.resolveResource("backend/cart-aarch64.s"), "-o", CODE)
                .runForOutput();
    }

    @ParameterizedTest
    @EnumSource
    void emittedObjectIsDebuggable(Linker linker) throws IOException, InterruptedException {
        Path object = TempFiles.createPath("debug.o");
        Dvalin.run("emit", MODEL, "--include", CODE, "-o", object).orThrow();
        Path linked = linker.link(Target.LINUX_AARCH64, "--gc-sections", object);
        // Without .debug_frame, gdb must recover the saved register from .eh_frame.
        Tool.of("aarch64-linux-gnu-objcopy", "-R", ".debug_frame", linked).runForOutput();
        assertDebuggable(linked);
    }

    @Test
    void attachedModelIsDebuggable() throws IOException, InterruptedException {
        Path attached = TempFiles.createPath("attached");
        Dvalin.run("emit", MODEL, "--attach", Linker.BFD.link(Target.LINUX_AARCH64, CODE), "-o", attached)
                .orThrow();
        assertDebuggable(attached);
    }

    private static void assertDebuggable(Path program) throws IOException, InterruptedException {
        Path socket = TempFiles.createPath("gdb.socket");
        Process qemu = new ProcessBuilder("qemu-aarch64", "-g", socket.toString(), program.toString()).start();
        try {
            while (qemu.isAlive() && !Files.exists(socket)) {
                Thread.sleep(10);
            }
            Transcript session = new Gdb("gdb-multiarch")
                    .run(
                            program,
                            "target remote " + socket,
                            "break Cart.java:19",
                            "continue",
                            "bt",
                            "print *this",
                            "print 'shop.Cart'::limit",
                            "frame 2",
                            "print cart->count",
                            "frame 0",
                            "tbreak Cart.java:15",
                            "continue",
                            "info locals",
                            "continue");
            assertThat(session.getOutput("bt"))
                    .containsSubsequence("size", "Cart.java:19", "total", "price=14", ":13", "main", ":9")
                    .doesNotContain("#3");
            assertThat(session.getOutput("print *this")).contains("count = 3");
            assertThat(session.getOutput("print 'shop.Cart'::limit")).endsWith("= 99");
            assertThat(session.getOutput("print cart->count")).endsWith("= 3");
            assertThat(session.getOutput("info locals")).contains("sum = 42", "rate = 1.5");
            assertThat(session.getOutputs("continue").get(2)).contains("exited with code 052");
        } finally {
            qemu.destroyForcibly().waitFor();
        }
    }
}
