package org.dvalin.gdbtests.windows;

import static org.dvalin.model.Primitive.INT;
import static org.dvalin.model.Primitive.LONG;
import static org.dvalin.model.X64Register.*;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Scope;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.json.JsonLinesWriter;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.windows.WindowsToolchain;

/** A small executable program and its model. Its hot loop is in a method that exists only inlined, at depth 3. */
final class ShopFixture {
    static final long HOT_LOOP = WindowsToolchain.TEXT + 0x40 + 0x1b;
    static final int EXIT_STATUS = 42;

    static final Path CODE = WindowsToolchain.assemble("""
            .globl start, total, log, cart, carts
            start:
                sub rsp, 40                     # 0x00
                lea rcx, [rip + cart]           # 0x04
                mov edx, 3                      # 0x0b
                call total                      # 0x10
                mov ecx, eax                    # 0x15
                call [rip + __imp_ExitProcess]  # 0x17
                int3                            # 0x1d
            .org 0x40, 0xcc
            total:
                push rbp                        # 0x00
                push rbx                        # 0x01
                sub rsp, 56                     # 0x02
                lea rbp, [rsp + 32]             # 0x06
                mov [rbp + 8], rcx              # 0x0b
                mov ebx, edx                    # 0x0f
                mov dword ptr [rbp + 4], 0      # 0x11
                mov eax, [rcx + 8]              # 0x18
            1:  add [rbp + 4], eax              # 0x1b
                dec edx                         # 0x1e
                jnz 1b                          # 0x20
                mov ecx, [rbp + 4]              # 0x22
                call log                        # 0x25
                mov eax, [rbp + 4]              # 0x2a
                lea rsp, [rbp + 24]             # 0x2d
                pop rbx                         # 0x31
                pop rbp                         # 0x32
                ret                             # 0x33
            .org 0x80, 0xcc
            log:
                xor ebx, 0                      # 0x00
                ret                             # 0x03
            .data
            cart:  .quad 77
                   .long 14, 0
            carts: .long 5
            """);

    static final Program MODEL = buildModel();

    private ShopFixture() {}

    static Path writeModel() throws IOException {
        Path model = TempFiles.createPath("shop.jsonl");
        try (OutputStream out = Files.newOutputStream(model)) {
            JsonLinesWriter.write(MODEL, Workers.onAllCores(), out::write);
        }
        return model;
    }

    private static Program buildModel() {
        ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64).sourceRoot("/src");
        ClassRef base =
                program.defineClass("Entity", c -> c.source("Entity.java").field("id", LONG, 0));
        ClassRef cart = program.defineClass(
                "Cart",
                c -> c.source("Cart.java")
                        .superclass(base)
                        .field("price", INT, 8)
                        .staticField("carts", INT, Location.at(Address.symbol("carts"))));
        ClassRef sums = program.defineClass("Sums", c -> c.source("Sums.java"));
        program.defineClass("int[]", c -> c.superclass(base).arrayOf(INT, 8, 12));
        Method main = program.defineMethod(cart, "main", m -> m.line(5));
        Method log = program.defineMethod(cart, "log", m -> m.line(40).parameter("amount", INT));
        Method total = program.defineMethod(
                cart,
                "total",
                m -> m.line(10)
                        .returns(INT)
                        .receiver()
                        .parameter("count", INT)
                        .local("sum", INT)
                        .local("unused", LONG));
        Method outer = program.defineMethod(cart, "outer", m -> m.line(20));
        Method middle = program.defineMethod(base, "middle", m -> m.line(30));
        Method hot = program.defineMethod(sums, "hot", m -> m.line(100).parameter("left", INT));
        program.code(main, Address.symbol("start"), 0x1e, code -> {
            code.line(0x04, code.root(), 6).line(0x15, code.root(), 7);
            code.frame().allocate(0x04, 40);
        });
        program.code(total, Address.symbol("total"), 0x34, code -> {
            Scope root = code.root();
            Scope inMiddle = code.inline(code.inline(root, outer, 12), middle, 21);
            Scope inHot = code.inline(inMiddle, hot, 32);
            code.prologueEnd(0x0b).line(0x0b, root, 11).line(0x18, inMiddle, 31);
            code.line(0x1b, inHot, 102).line(0x1e, inHot, 101).line(0x22, root, 13);
            code.line(0x2d, code.inline(root, log, 14), 41).line(0x31, root, 15);
            code.variable(root, total.variable("this"), 0, 0x0f, Location.register(RCX));
            code.variable(root, total.variable("this"), 0x0f, 0x31, Location.memory(RBP, 8));
            code.variable(root, total.variable("count"), 0, 0x11, Location.register(RDX));
            code.variable(root, total.variable("count"), 0x11, 0x32, Location.register(RBX));
            code.variable(root, total.variable("sum"), 0x18, 0x31, Location.frame(-44));
            code.variable(inHot, hot.variable("left"), 0x1b, 0x22, Location.register(RDX));
            code.frame().push(0x01, RBP).push(0x02, RBX).allocate(0x06, 56).setFramePointer(0x0b, RBP, 32);
            code.frame().resetStackPointer(0x31, 24).pop(0x32, RBX).pop(0x33, RBP);
        });
        program.code(log, Address.symbol("log"), 4, code -> {
            code.line(0, code.root(), 41).frame();
            code.variable(code.root(), log.variable("amount"), 0, 4, Location.register(RCX));
        });
        return program.build();
    }
}
