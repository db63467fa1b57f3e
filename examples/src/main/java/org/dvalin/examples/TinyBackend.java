package org.dvalin.examples;

import static org.dvalin.model.X64Register.RAX;
import static org.dvalin.model.X64Register.RBP;
import static org.dvalin.model.X64Register.RCX;
import static org.dvalin.model.X64Register.RDI;
import static org.dvalin.model.X64Register.RDX;
import static org.dvalin.model.X64Register.RSI;
import static org.dvalin.model.X64Register.RSP;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.MachineCode;
import org.dvalin.model.Location;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.reader.classfile.ClassLayout;
import org.dvalin.reader.classfile.ClassPath;
import org.dvalin.reader.classfile.Invocation;
import org.dvalin.reader.classfile.JavaClasses;
import org.dvalin.writer.elf.object.ElfObject;

/**
 * The last stage of a compiler, for {@code examples/shop/Cart.java} on x86-64. Hard-coded instructions replace a code
 * generator. It reports what only a compiler knows: the bytecode index of each instruction, the locations of the local
 * variable slots, and the stack frame changes. Names, types and lines come from the class file.
 */
public final class TinyBackend {
    private static final String CART = "shop.Cart";
    private static final int HEADER_SIZE = 8;
    private static final int FIELD_SIZE = 8;

    private TinyBackend() {}

    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 3) {
            System.err.println("usage: TinyBackend CLASSES SOURCES OUT.o");
            System.exit(2);
        }
        compile(Path.of(arguments[0]), Path.of(arguments[1]), Path.of(arguments[2]));
    }

    /** Writes an object file that a C compiler can link into an executable. */
    public static void compile(Path classes, Path sources, Path object) throws IOException {
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
        program.sourceRoot(sources.toAbsolutePath().toString());
        try (ClassPath classPath = ClassPath.of(classes)) {
            JavaClasses java = new JavaClasses(program, classPath, TinyBackend::layOut);
            List<MachineCode> code = List.of(compileMain(java), compileTotal(java));
            Emitter.withDefaults().emit(program.build(), ElfObject.at(object).withCode(code));
        }
    }

    /** Each field gets a word, after the header. A real backend would start after the superclass's fields. */
    private static void layOut(ClassLayout layout) {
        int offset = HEADER_SIZE;
        for (String field : layout.fields()) {
            layout.field(field, offset);
            offset += FIELD_SIZE;
        }
    }

    private static MachineCode compileMain(JavaClasses java) {
        MachineCode main = assemble(
                "main",
                "48 83 ec 18", //             00  sub  rsp, 24
                "c7 44 24 08 00 00 00 00", // 04  mov  dword [rsp+8], 0    the cart does not escape, so it lives here
                "48 89 e7", //                0c  mov  rdi, rsp
                "c7 47 08 03 00 00 00", //    0f  mov  dword [rdi+8], 3
                "be 0e 00 00 00", //          16  mov  esi, 14
                "e8 00 00 00 00", //          1b  call Cart_total
                "89 c7", //                   20  mov  edi, eax
                "e8 00 00 00 00", //          22  call exit
                "cc"); //                     27  int3
        main.call(0x1c, "Cart_total").call(0x23, "exit");
        java.code(java.method(CART, "main", "([Ljava/lang/String;)V"), main.address(), main.size(), code -> {
            Invocation self = code.root();
            code.at(0x04, self, 0).at(0x0f, self, 8).at(0x16, self, 13);
            code.slot(self, 1, 0x0c, main.size(), new Location.RegisterPlus(RSP, 0));
            code.frame().allocate(0x04, 24);
            code.code().prologueEnd(0x04);
        });
        return main;
    }

    private static MachineCode compileTotal(JavaClasses java) {
        MachineCode total = assemble(
                "Cart_total",
                "55", //       00  push rbp
                "48 89 e5", // 01  mov  rbp, rsp
                "48 89 fa", // 04  mov  rdx, rdi
                "8b 4a 08", // 07  mov  ecx, [rdx+8]    size(), inlined
                "89 c8", //    0a  mov  eax, ecx
                "0f af c6", // 0c  imul eax, esi
                "5d", //       0f  pop  rbp
                "c3"); //      10  ret
        java.code(java.method(CART, "total", "(I)I"), total.address(), total.size(), code -> {
            Invocation self = code.root();
            Invocation size = self.inline(1, java.method(CART, "size", "()I"));
            code.at(0x04, self, 0).at(0x07, size, 1).at(0x0a, self, 5).at(0x0f, self, 9);
            // A slot is visible only at the bytecode indices where the class file declares a variable in it.
            code.slot(self, 0, 0, total.size(), Location.register(RDI));
            code.slot(self, 1, 0, total.size(), Location.register(RSI));
            code.slot(self, 2, 0x0a, total.size(), Location.register(RCX));
            code.slot(self, 3, 0x0f, total.size(), Location.register(RAX));
            code.slot(size, 0, 0x07, 0x0a, Location.register(RDX));
            code.frame().push(0x01, RBP).setFramePointer(0x04, RBP).pop(0x10, RBP);
            code.code().prologueEnd(0x04);
        });
        return total;
    }

    private static MachineCode assemble(String symbol, String... instructions) {
        return new MachineCode(symbol, HexFormat.ofDelimiter(" ").parseHex(String.join(" ", instructions)));
    }
}
