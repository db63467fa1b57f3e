package org.dvalin.gdbtests.macos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.formats.macho.DsymPaths;
import org.dvalin.model.Architecture;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesReader;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.Lldb;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.testing.Transcript;
import org.dvalin.writer.macho.object.MachOObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A backend's model as a Mach-O object for ld64.lld and dsymutil, and as the dSYM of a linked file. */
class MachOBackendTest {
    private static final String MODEL = """
            {"record":"program","version":1,"target":"macos_%s"}
            {"record":"class","name":"demo.Answer","source":"demo/Answer.java",\
            "statics":[{"name":"count","type":"int"%s}]}
            {"record":"method","id":0,"class":"demo.Answer","name":"compute","returns":"int","line":3,\
            "variables":[{"kind":"parameter","name":"seed","type":"int"},{"name":"result","type":"int"}]}
            {"record":"method","id":1,"class":"demo.Answer","name":"twice","returns":"int","line":8}
            {"record":"code","method":0,"address":{"symbol":"_compute"},"size":20,"inlined":[{"method":1,"line":4}],\
            "rows":[{"offset":0,"line":4},{"offset":4,"scope":1,"line":9},{"offset":12,"line":5}],\
            "variables":[{"variable":"seed","start":0,"end":16,"location":{"register":"%s"}},\
            {"variable":"result","start":12,"end":16,"location":{"frame":-16}}],\
            "frame":[{"offset":4,"allocate":32},{"offset":16,"release":32}]}
            """;

    /** Each instruction or group has 4 bytes, so that one model fits both architectures. */
    private enum Platform {
        X86_64("x86_64", "rbx", "4883ec20 0f1f00e8 00000000 4883c420 c3cccccc", "RSP+40"),
        AARCH64("arm64", "x19", "ff8300d1 1f2003d5 00000094 ff830091 c0035fd6", "WSP+32");

        final String appleName;
        final String register;
        final String code;
        final String cfa;

        Platform(String appleName, String register, String code, String cfa) {
            this.appleName = appleName;
            this.register = register;
            this.code = code.replace(" ", "");
            this.cfa = cfa;
        }

        String formatModel(boolean hasStatic) {
            String location = hasStatic ? ",\"location\":{\"at\":{\"symbol\":\"_count\"}}" : "";
            return MODEL.formatted(this == X86_64 ? "x86_64" : "aarch64", location, register);
        }

        Path compile(String fileName, String source) {
            Path object = TempFiles.createPath("code.o");
            String debugOption = fileName.endsWith(".c") ? "-g" : "-g0";
            Tool.of(
                            "clang-19",
                            "--target=" + appleName + "-apple-macos13",
                            debugOption,
                            "-c",
                            "-o",
                            object,
                            TempFiles.write(fileName, source))
                    .runForOutput();
            return object;
        }

        Path assembleCode() {
            String bytes = HexFormat.ofDelimiter(",")
                    .withPrefix("0x")
                    .formatHex(HexFormat.of().parseHex(code));
            return compile("code.s", """
                    .globl _other, _compute, _count
                    .p2align 4
                    _other: .space 16
                    _compute: .byte %s
                    .data
                    .quad _other
                    .zerofill __DATA,__bss,_count,4,2
                    .subsections_via_symbols
                    """.formatted(bytes));
        }

        Path link(Path object) {
            Path caller = compile(
                    "main.c",
                    "int compute(int); int callee(void) { return 1; }\nint main(void) { return compute(1); }");
            Path binary = TempFiles.createPath("app");
            assertThat(Tool.of(
                                    "ld64.lld-19",
                                    "-arch",
                                    appleName,
                                    "-platform_version",
                                    "macos",
                                    "13.0",
                                    "13.0",
                                    caller,
                                    object,
                                    "-o",
                                    binary)
                            .mergingErrors()
                            .runForOutput())
                    .isEmpty();
            assertThat(Tool.of("dsymutil-19", binary).mergingErrors().runForOutput())
                    .isEmpty();
            return binary;
        }
    }

    private static void assertDebuggable(Platform platform, Path binary) throws IOException {
        DsymPaths dsym = DsymPaths.ofBinary(binary);
        long address = findSymbol(binary, "_compute");
        String lookup = "image lookup -v -a " + (address + 12);

        Transcript session = Lldb.run(
                binary,
                "target symbols add " + dsym.getDwarfFile(),
                "b twice",
                "b Answer.java:5",
                "b main.c:2",
                lookup);

        assertThat(session.getOutput("b twice")).contains("Answer.java:9", Long.toHexString(address + 4));
        assertThat(session.getOutput("b Answer.java:5"))
                .contains("demo.Answer::compute", Long.toHexString(address + 12));
        assertThat(session.getOutput("b main.c:2")).contains("app`main");
        assertThat(session.getOutput(lookup))
                .containsPattern("name = \"seed\".*DW_OP_reg(3 RBX|19 W19)")
                .containsPattern("name = \"result\".*DW_OP_fbreg -16");
        assertThat(Tool.of("llvm-dwarfdump-19", "--verify", dsym.bundle()).runForOutput())
                .contains("No errors");
        assertThat(Tool.of("llvm-dwarfdump-19", "--debug-frame", dsym.bundle()).runForOutput())
                .contains(Long.toHexString(address + 4) + ": CFA=" + platform.cfa);
        assertThat(Dvalin.run("symbolize", "-p", dsym.bundle(), address + 4)
                        .orThrow()
                        .out())
                .containsSubsequence("demo.Answer::twice", "Answer.java:9", "compute", "Answer.java:4");
    }

    private static void assertStaticIsLocated(Path binary) throws IOException {
        assertThat(Tool.of("llvm-dwarfdump-19", DsymPaths.ofBinary(binary).bundle())
                        .runForOutput())
                .contains("DW_OP_addr 0x" + Long.toHexString(findSymbol(binary, "_count")));
    }

    private static long findSymbol(Path binary, String name) {
        return Tool.of("llvm-nm-19", binary)
                .runForOutput()
                .lines()
                .filter(line -> line.endsWith(" " + name))
                .mapToLong(line -> Long.parseLong(line, 0, 16, 16))
                .findFirst()
                .orElseThrow();
    }

    @ParameterizedTest
    @EnumSource
    void objectWithMachineCodeLinks(Platform platform) throws IOException {
        Path object = TempFiles.createPath("answer.o");
        Path model = TempFiles.write("model.jsonl", platform.formatModel(false));
        List<MachineCode> code = List.of(
                new MachineCode("_other", new byte[4]),
                new MachineCode("_compute", HexFormat.of().parseHex(platform.code)).call(8, "_callee"));

        Emitter.withDefaults()
                .emit(JsonLinesReader.read(model, Workers.onAllCores()), MachOObject.withCode(code, object));

        Path binary = platform.link(object);
        assertDebuggable(platform, binary);
        assertThat(Tool.of("llvm-objdump-19", "-d", binary).runForOutput()).containsPattern("(callq|bl)\\s.*<_callee>");
        assertThat(Tool.of("llvm-dwarfdump-19", "--eh-frame", binary).runForOutput())
                .contains(Long.toHexString(findSymbol(binary, "_compute") + 4) + ": CFA=" + platform.cfa);
    }

    @ParameterizedTest
    @EnumSource
    void includedObjectLinks(Platform platform) throws IOException {
        Path object = TempFiles.createPath("answer.o");

        Dvalin.run(
                        "emit",
                        TempFiles.write("model.jsonl", platform.formatModel(true)),
                        "--include",
                        platform.assembleCode(),
                        "-o",
                        object)
                .orThrow();

        Path binary = platform.link(object);
        assertDebuggable(platform, binary);
        assertStaticIsLocated(binary);
    }

    @ParameterizedTest
    @EnumSource
    void attachmentAndRewriteRetainUnitsOfDsymutil(Platform platform) throws IOException {
        Path binary = platform.link(platform.assembleCode());
        Path model = TempFiles.write("model.jsonl", platform.formatModel(true));

        assertThat(Dvalin.run("emit", model, "--attach", binary, "--in-place")
                        .orThrow()
                        .err())
                .isEmpty();

        assertDebuggable(platform, binary);
        assertStaticIsLocated(binary);
        assertDebuggable(platform, Dvalin.rewrite(binary));
    }

    @Test
    void lldbFindsNamesThroughIndex() throws IOException {
        Path binary = Platform.AARCH64.link(Platform.AARCH64.assembleCode());
        DsymPaths dsym = DsymPaths.ofBinary(binary);
        TempFiles.delete(dsym.bundle());
        Path model = TempFiles.write("model.jsonl", Platform.AARCH64.formatModel(true));

        Dvalin.run("emit", model, "--attach", binary, "--in-place").orThrow();

        assertThat(Tool.of("llvm-dwarfdump-19", "--verify", dsym.bundle()).runForOutput())
                .contains("Verifying .apple_names", "Verifying .apple_types", "No errors");
        assertThat(Tool.of("llvm-dwarfdump-19", "--apple-names", dsym.bundle()).runForOutput())
                .contains("\"compute\"", "\"twice\"", "\"count\"", "\"_ZN11demo.Answer5twice")
                .doesNotContain("\"result\"", "\"seed\"");
        Transcript session = Lldb.run(
                binary,
                "target symbols add " + dsym.getDwarfFile(),
                "b twice",
                "image lookup -t demo.Answer",
                "target variable count");
        assertThat(session.getOutput("b twice")).contains("Answer.java:9");
        assertThat(session.getOutput("image lookup -t demo.Answer")).contains("static int count;");
        assertThat(session.getOutput("target variable count")).contains("count = 0");
    }

    @Test
    void unrepresentableModelsAreRejected() {
        Path code = Platform.AARCH64.assembleCode();
        Path output = TempFiles.createPath("answer.o");
        String model = Platform.AARCH64.formatModel(true);

        assertThat(emit(model, "-o", output)).contains("specify --include or --attach");
        assertThat(emit(model.replace("\"_compute\"", "\"_other\",\"offset\":16"), "--include", code, "-o", output))
                .contains("must be one range that starts at a symbol");
        assertThat(emit(
                        model.replace("\"frame\":-16", "\"at\":{\"symbol\":\"_count\"}"),
                        "--include",
                        code,
                        "-o",
                        output))
                .contains("location must not contain an address");
        assertThat(emit(model.replace("_count", "_missing"), "--include", code, "-o", output))
                .contains("_missing", "unknown symbol");
        assertThat(emit(Platform.X86_64.formatModel(true), "--include", code, "-o", output))
                .contains("not a relocatable object for " + Architecture.X86_64);
        String heapBase =
                "{\"record\":\"global\",\"name\":\"%s\",\"type\":\"long\",\"location\":{\"at\":{\"symbol\":\"_count\"}}}";
        assertThat(emit(model + heapBase.formatted(ReferenceEncoding.BASE_GLOBAL), "--include", code, "-o", output))
                .contains("cannot have this global");
        assertThat(output.getParent()).isEmptyDirectory();
    }

    private static String emit(String model, Object... options) {
        return Dvalin.run("emit", TempFiles.write("model.jsonl", model), options)
                .err();
    }
}
