package org.dvalin.gdbtests.frames;

import java.nio.file.Path;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Project;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;

/** Ways to link a small program whose function {@code relay} has no unwind data. */
enum LinkLayout {
    GNU_PIE("gcc -pie -Wl,--build-id"),
    GNU_PIE_WITHOUT_ID("gcc -pie -Wl,--build-id=none"),
    GNU_FIXED_WITHOUT_ID("gcc -no-pie -Wl,--build-id=none"),
    GNU_STATIC("gcc -static"),
    GNU_STATIC_PIE("gcc -static-pie -Wl,--build-id=none"),
    GNU_LIBRARY("gcc -shared -Wl,--build-id=none,-z,noseparate-code"),
    GOLD_PIE("gcc -pie -fuse-ld=gold -Wl,--no-eh-frame-hdr"),
    GOLD_LIBRARY("gcc -shared -fuse-ld=gold"),
    LLD_PIE("clang-19 -pie -fuse-ld=lld -Wl,--build-id=fast"),
    LLD_FIXED("clang-19 -no-pie -fuse-ld=lld"),
    MUSL_STATIC("musl-gcc -static -Wl,--strip-debug"),
    MUSL_STATIC_HUGE_PAGES(
            "musl-gcc -static -Wl,--strip-debug,--build-id,-z,noseparate-code,-z,max-page-size=0x200000");

    static final Path MODEL = Project.resolveResource("layouts/relay.jsonl");

    private final String command;

    LinkLayout(String command) {
        this.command = command;
    }

    Path link(Object... options) {
        Path output = TempFiles.createPath(isLibrary() ? "librelay.so" : "app");
        Tool.of(
                        command.split(" "),
                        options,
                        "-fPIC",
                        Project.resolveResource("layouts/main.c"),
                        Project.resolveResource("layouts/relay.s"),
                        "-o",
                        output)
                .runForOutput();
        return output;
    }

    boolean isLibrary() {
        return command.contains("-shared");
    }

    boolean isDynamic() {
        return !command.contains("-static");
    }

    static Path attach(Path model, Path binary, Object... options) {
        Path output = TempFiles.createPath(binary.getFileName().toString());
        Dvalin.run("emit", model, "--attach", binary, "-o", output, options).orThrow();
        return output;
    }

    static Path strip(String tool, Path binary) {
        Path output = TempFiles.createPath(binary.getFileName().toString());
        String warnings = Tool.of(tool, "-o", output, binary).run().orThrow().err();
        if (!warnings.isEmpty()) {
            throw new AssertionError(tool + ": " + warnings);
        }
        return output;
    }
}
