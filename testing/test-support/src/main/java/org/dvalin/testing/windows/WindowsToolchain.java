package org.dvalin.testing.windows;

import java.nio.file.Path;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Compilers and the linker, set up for x64 Windows. */
public final class WindowsToolchain {
    /** The base address of the images that {@link #createLinkerCommand} links. */
    public static final long IMAGE_BASE = 0x140000000L;
    /** The address of their first byte of code. */
    public static final long TEXT = IMAGE_BASE + 0x1000;

    public static final String GCC = "x86_64-w64-mingw32-gcc";
    private static final String LIBRARIES = "/usr/x86_64-w64-mingw32/lib/";

    private WindowsToolchain() {}

    public static Tool createClangCommand(Object... arguments) {
        return Tool.of("clang-19", "--target=x86_64-w64-mingw32", arguments);
    }

    /** Assembles text in Intel's syntax. */
    public static Path assemble(String text) {
        Path object = TempFiles.createPath("code.obj");
        createClangCommand("-c", TempFiles.write("code.s", ".intel_syntax noprefix\n" + text), "-o", object)
                .runForOutput();
        return object;
    }

    /** Assembles an object with {@code size} bytes of int3 padding at the symbol {@code name}. */
    public static Path assembleBlankCode(String name, long size) {
        return assemble(".globl %1$s, start\n%1$s: start: .skip %2$d, 0xcc\n".formatted(name, size));
    }

    /** Links objects that begin at {@code start}. With {@code /debug} among the arguments, it writes a PDB too. */
    public static Tool createLinkerCommand(Path image, Object... arguments) {
        return Tool.of(
                "lld-link-19",
                "/nodefaultlib",
                "/entry:start",
                "/subsystem:console",
                "/pdbsourcepath:/",
                "/out:" + image,
                arguments,
                LIBRARIES + "libkernel32.a",
                LIBRARIES + "libmsvcrt.a");
    }

    /** Links a new image, and throws if the linker prints any diagnostic. */
    public static Path link(Object... arguments) {
        Path image = TempFiles.createPath("app.exe");
        String messages = createLinkerCommand(image, arguments).mergingErrors().runForOutput();
        if (!messages.isEmpty()) {
            throw new IllegalStateException(messages);
        }
        return image;
    }
}
