package org.dvalin.benchmarks;

import static org.dvalin.model.Primitive.INT;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.dvalin.emitter.Emitter;
import org.dvalin.emitter.UnitLayout;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Scope;
import org.dvalin.model.Target;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.Tool;
import org.dvalin.writer.elf.object.ElfObject;

/** Programs that are large in a single dimension, to expose quadratic behavior. */
enum PathologicalProgram {
    HUGE_METHOD,
    MANY_VARIABLES,
    METHOD_IN_MANY_PARTS,
    HUGE_CLASS,
    MANY_OVERLOADS,
    ONE_UNIT,
    DEEP_INLINING;

    /** The code size of each item, in bytes. */
    private static final int ITEM_SIZE = 16;

    private static final Address CODE = Address.symbol("start");

    /** Links an image with {@code count} items in this program's large dimension. */
    Path linkImage(int count) throws IOException {
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64);
        ClassRef owner = program.defineClass("Odd", type -> {
            type.source("Odd.java");
            for (int i = 0; this == HUGE_CLASS && i < count; i++) {
                type.field("f" + i, INT, 4 * i).staticField("s" + i, INT, Location.at(getItemAddress(i)));
            }
        });
        defineCode(program, owner, count);
        Path object = TempFiles.createPath("debug.o");
        Emitter emitter = Emitter.withDefaults().units(this == ONE_UNIT ? UnitLayout.SINGLE : UnitLayout.CLASS);
        emitter.emit(program.build(), ElfObject.at(object));
        Path code = TempFiles.write(
                "code.s",
                ".globl start\nstart: .skip " + ITEM_SIZE * count + ", 0xc3\n.cfi_startproc\nret\n.cfi_endproc\n");
        Path image = TempFiles.createPath("image");
        Tool.of("gcc", "-nostdlib", "-static", "-Wl,-e,start,--eh-frame-hdr", code, object, "-o", image)
                .runForOutput();
        return image;
    }

    private void defineCode(ProgramBuilder program, ClassRef owner, int count) {
        Method callee =
                program.defineMethod(owner, "callee", method -> method.line(1).local("v", INT));
        Method host = program.defineMethod(owner, "host", method -> {
            for (int i = 0; this == MANY_VARIABLES && i < count; i++) {
                method.local("v" + i, INT);
            }
        });
        switch (this) {
            case HUGE_METHOD, MANY_VARIABLES, DEEP_INLINING ->
                program.code(host, CODE, ITEM_SIZE * count, code -> addInlinedCalls(code, callee, count));
            default -> {
                for (int i = 0; i < count; i++) {
                    boolean isSecondaryRange = this == METHOD_IN_MANY_PARTS && i > 0;
                    Method method = this == METHOD_IN_MANY_PARTS ? host : defineMethod(program, owner, i);
                    // The gaps prevent adjacent ranges from being merged.
                    program.code(method, getItemAddress(i), ITEM_SIZE / 2, code -> {
                        addInlinedCall(code, code.root(), callee, 0);
                        if (isSecondaryRange) {
                            code.partOf(CODE);
                        }
                    });
                }
            }
        }
    }

    private Method defineMethod(ProgramBuilder program, ClassRef shared, int index) {
        ClassRef owner = this == ONE_UNIT
                ? program.defineClass("p" + index + ".C", type -> type.source("p" + index + "/C.java"))
                : shared;
        String name = this == MANY_OVERLOADS ? "m" : "m" + index;
        return program.defineMethod(owner, name, method -> method.parameter("p", ClassRef.of("T" + index)));
    }

    private void addInlinedCalls(CodeBuilder code, Method callee, int count) {
        Scope last = code.root();
        for (int i = 0; i < count; i++) {
            boolean nests = this == DEEP_INLINING && i % CodeBuilder.MAX_INLINE_DEPTH != 0;
            last = addInlinedCall(code, nests ? last : code.root(), callee, i);
            if (this == MANY_VARIABLES) {
                code.variable(
                        code.root(),
                        code.root().method().variables().get(i),
                        ITEM_SIZE * i,
                        ITEM_SIZE * count,
                        Location.frame(-8L * i));
            }
        }
    }

    private static Scope addInlinedCall(CodeBuilder code, Scope caller, Method callee, int index) {
        Scope call = code.inline(caller, callee, index + 1);
        code.line(ITEM_SIZE * index, caller, index + 1).line(ITEM_SIZE * index + 2, call, 1);
        code.variable(call, "v", ITEM_SIZE * index + 2, ITEM_SIZE * index + 4, Location.frame(-8));
        return call;
    }

    private static Address getItemAddress(int index) {
        return CODE.plus((long) ITEM_SIZE * index);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
