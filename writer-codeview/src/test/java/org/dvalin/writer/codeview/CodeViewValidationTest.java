package org.dvalin.writer.codeview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.model.X64Register.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.ModelException;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.RegisterRule;
import org.dvalin.model.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Anything that COFF or CodeView cannot represent is rejected by name or reported, never silently dropped. */
class CodeViewValidationTest {
    @TempDir
    Path directory;

    private static Program buildProgram(Address address, Consumer<CodeBuilder> description) {
        ProgramBuilder program = Program.builder(Target.WINDOWS_X86_64);
        ClassRef owner = program.defineClass("Odd", c -> c.staticField("far", Primitive.INT, Location.memory(R14, 8)));
        Method method = program.defineMethod(owner, "run", m -> m.local("x", Primitive.INT));
        return program.code(method, address, 64, description).build();
    }

    private static Program buildProgram(Consumer<CodeBuilder> description) {
        return buildProgram(Address.symbol("run"), description);
    }

    private void assertRejected(Program program, String... message) {
        assertThatThrownBy(() -> Emitter.withDefaults().emit(program, CoffObject.at(directory.resolve("a.obj"))))
                .isInstanceOf(ModelException.class)
                .hasMessageContainingAll(message);
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void rejectsUnsupportedFramesWithMethodAndOffset() {
        assertRejected(buildProgram(code -> code.frame().allocate(4, 12)), "Odd::run()+0x4", "multiple of 8");
        assertRejected(
                buildProgram(code -> code.frame().setFramePointer(3, RAX)), "+0x3", "RAX cannot be a frame pointer");
        assertRejected(
                buildProgram(code -> code.frame().save(5, RBX, -8)), "+0x5", "RBX is saved below the stack pointer");
        assertRejected(
                buildProgram(code ->
                        code.frame().state(3, code.frame().getCurrentState().with(RBX, new RegisterRule.Moved(RAX)))),
                "RBX is kept in another register");
        assertRejected(
                buildProgram(code -> code.frame()
                        .push(1, RBP)
                        .setFramePointer(4, RBP)
                        .allocate(11, 400)
                        .push(12, RBX)
                        .allocateDynamically(16)),
                "+0x10",
                "more than 240 bytes below the frame pointer");
    }

    @Test
    void skipUndescribableFramesReportsInsteadOfRejecting() throws IOException {
        List<String> messages = new ArrayList<>();
        CoffObject output = CoffObject.at(directory.resolve("a.obj")).skipUndescribableFrames(messages::add);
        Emitter.withDefaults().emit(buildProgram(code -> code.frame().allocate(4, 12)), output);
        assertThat(messages).singleElement().asString().startsWith("Odd::run()+0x4");
    }

    @Test
    void rejectsLineExceeding24Bits() {
        assertRejected(buildProgram(code -> code.line(0, code.root(), 1 << 24)), "Odd::run()", "line 16777216");
    }

    @Test
    void objectRequiresSymbolicAddressesAndWindowsTarget() {
        assertRejected(buildProgram(Address.of(0x1000), code -> {}), "Odd::run()", "constant address 0x1000");
        assertRejected(buildProgram(code -> {}).withTarget(Target.LINUX_X86_64), "LINUX_X86_64");
    }

    @Test
    void countsUnsupportedLocations() throws IOException {
        Program program = buildProgram(code -> code.variable(
                code.root(), code.root().method().variable("x"), 4, 8, new Location.RegisterPlus(RBX, 1)));
        assertThat(Emitter.withDefaults().emit(program, CoffObject.at(directory.resolve("a.obj"))))
                .isEqualTo(new Omissions(1, 1, 0));
    }

    @Test
    void rejectsIncludedFileThatIsNotCoff() throws IOException {
        Path text = Files.writeString(directory.resolve("code.obj"), "this is not an object at all");
        CoffObject output = CoffObject.at(directory.resolve("a.obj")).including(text);
        assertThatThrownBy(() -> Emitter.withDefaults().emit(buildProgram(code -> {}), output))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("code.obj: not an x64 COFF object");
    }
}
