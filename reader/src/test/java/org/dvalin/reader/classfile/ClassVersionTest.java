package org.dvalin.reader.classfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.model.Primitive.INT;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Method;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;
import org.dvalin.model.work.Workers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** {@link Completion} uses a class file only if it agrees with the program. */
class ClassVersionTest {
    private final ProgramBuilder program = Program.builder(Target.LINUX_X86_64);

    @TempDir
    Path directory;

    /** The class extends Base, and has the field count and the methods unused (line 5) and used (lines 10 and 12). */
    private void writeClass(String entry, String name) throws IOException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "Base", null);
        writer.visitSource(name + ".java", null);
        writer.visitField(0, "count", "I", null, null);
        writeMethod(writer, "unused", 5);
        writeMethod(writer, "used", 10, 12);
        Files.write(Files.createDirectories(directory.resolve(entry)).resolve(name + ".class"), writer.toByteArray());
    }

    private static void writeMethod(ClassWriter writer, String name, int... lines) {
        MethodVisitor method = writer.visitMethod(Opcodes.ACC_STATIC, name, "()V", null, null);
        for (int line : lines) {
            Label label = new Label();
            method.visitLabel(label);
            method.visitLineNumber(line, label);
            method.visitInsn(Opcodes.RETURN);
        }
        method.visitMaxs(0, 0);
    }

    private ClassRef addClass(String entry, String name, int lineInProgram) throws IOException {
        writeClass(entry, name);
        ClassRef ref = program.defineClass(name, c -> c.source(name + ".java"));
        program.defineMethod(ref, "used", m -> m.line(lineInProgram));
        return ref;
    }

    private Completion.Result complete(String... entries) throws IOException {
        List<Path> classPath = List.of(entries).stream().map(directory::resolve).toList();
        return Completion.complete(program.build(), classPath, Workers.onAllCores());
    }

    private static boolean isCompleted(Completion.Result result, ClassRef ref) {
        return result.program().methods(ref).stream().map(Method::name).anyMatch("unused"::equals);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "same version,                 Base,  count,    used,    A.java,          10, true",
        "line of the signature,        Base,  count,    used,    A.java,           8, true",
        "no line,                      Base,  count,    used,    A.java,           0, true",
        "substituted method,           Base,  count,    added,   Substitute.java, 99, true",
        "injected field,               Base,  injected, used,    A.java,          10, true",
        "method is earlier in the file, Base, count,    used,    A.java,          12, false",
        "method is later in the file,  Base,  count,    used,    A.java,           4, false",
        "method was removed,           Base,  count,    removed, A.java,          20, false",
        "field was removed,            Base,  removed,  used,    A.java,           0, false",
        "other superclass,             Other, count,    used,    A.java,          10, false"
    })
    void usesClassFileOnlyIfItMatchesProgram(
            String description, String superclass, String field, String method, String source, int line, boolean used)
            throws IOException {
        writeClass("classes", "A");
        ClassRef parent = program.defineClass(superclass, c -> {});
        ClassRef ref = program.defineClass("A", c -> c.superclass(parent).field(field, INT, 8));
        program.defineMethod(ref, method, m -> m.source(source).line(line));

        Completion.Result result = complete("classes");

        assertThat(isCompleted(result, ref)).isEqualTo(used);
        assertThat(result.skippedClassFiles()).isEqualTo(used ? 0 : 1);
    }

    @Test
    void oneStaleClassFileDoesNotAffectTheOthers() throws IOException {
        ClassRef current = addClass("classes", "Current", 10);
        addClass("classes", "Stale", 30);

        Completion.Result result = complete("classes");

        assertThat(isCompleted(result, current)).isTrue();
        assertThat(result.skippedClassFiles()).isEqualTo(1);
    }

    @Test
    void entryOfAnotherVersionIsSkippedEntirely() throws IOException {
        ClassRef application = addClass("application", "Application", 10);
        ClassRef coincident = addClass("library", "Coincident", 10);
        addClass("library", "First", 30);
        addClass("library", "Second", 40);

        Completion.Result result = complete("application", "library");

        assertThat(isCompleted(result, application)).isTrue();
        assertThat(isCompleted(result, coincident)).isFalse();
        assertThat(result.skippedClassFiles()).isEqualTo(3);
    }
}
