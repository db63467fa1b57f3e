package org.dvalin.gdbtests.foreign;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.model.X64Register;
import org.dvalin.testing.Project;
import org.dvalin.testing.Tool;
import org.dvalin.writer.elf.object.ElfObject;

/** A small C++ program with one Java method, which is linked between its two units so that a rewrite moves them. */
final class OrdersFixture {
    private OrdersFixture() {}

    /** Compiles the two units in a directory, and returns their objects. */
    static List<Path> compile(Path directory, String compiler) {
        Path main = Project.resolveResource("foreign/main.cpp");
        Tool.of(splitCommand(compiler), "-c", main, main.resolveSibling("orders.cpp"))
                .inDirectory(directory)
                .runForOutput();
        return List.of(directory.resolve("main.o"), directory.resolve("orders.o"));
    }

    static Path link(Path directory, String compiler, List<Path> objects, Path java) {
        Tool.of(splitCommand(compiler), objects.get(0), java, objects.get(1), "-Wl,--build-id", "-o", "app")
                .inDirectory(directory)
                .runForOutput();
        return directory.resolve("app");
    }

    private static List<String> splitCommand(String command) {
        return List.of(command.split(" ", -1));
    }

    static Path emitJavaObject(Path directory) throws IOException {
        // lea eax, [rdi + rdi]; ret
        MachineCode code = new MachineCode("java_twice", HexFormat.of().parseHex("8d043fc3"));
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
        ClassRef till = program.defineClass("shop.Till", type -> type.source("shop/Till.java"));
        Method twice = program.defineMethod(
                till, "twice", method -> method.returns(Primitive.INT).line(4).parameter("amount", Primitive.INT));
        program.code(twice, code.address(), code.size(), body -> {
            body.line(0, body.root(), 5);
            body.variable(body.root(), "amount", 0, code.size(), Location.register(X64Register.RDI));
            body.frame();
        });
        Path object = directory.resolve("java.o");
        Emitter.withDefaults().emit(program.build(), ElfObject.at(object).withCode(List.of(code)));
        return object;
    }
}
