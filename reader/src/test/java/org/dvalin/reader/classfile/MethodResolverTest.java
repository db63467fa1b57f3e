package org.dvalin.reader.classfile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

class MethodResolverTest {
    @TempDir
    Path directory;

    /** Adds an overload of {@code total} whose two instructions are at {@code firstLine} and at the next line. */
    private static void addOverload(ClassWriter writer, String descriptor, int firstLine) {
        MethodVisitor method = writer.visitMethod(Opcodes.ACC_STATIC, "total", descriptor, null, null);
        for (int i = 0; i < 2; i++) {
            Label label = new Label();
            method.visitLabel(label);
            method.visitLineNumber(firstLine + i, label);
            method.visitInsn(i == 0 ? Opcodes.NOP : Opcodes.RETURN);
        }
        method.visitMaxs(0, 2);
    }

    @ParameterizedTest
    @CsvSource({"11, 1, (I)V", "20, 0, (J)V", "21, -1, (J)V", "11, 0, ''", "11, 2, ''", "30, -1, ''"})
    void observedLineSelectsOverloadOrRejectsAll(int line, int bytecodeIndex, String expected) throws IOException {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V17, 0, "Cart", null, "java/lang/Object", null);
        writer.visitSource("Cart.java", null);
        addOverload(writer, "(I)V", 10);
        addOverload(writer, "(J)V", 20);
        Files.write(directory.resolve("Cart.class"), writer.toByteArray());

        try (ClassPath classPath = ClassPath.of(directory)) {
            List<MethodResolver.Declaration> candidates = MethodResolver.find(classPath, "Cart")
                    .findCandidates("total", List.of(new MethodResolver.Observation(line, bytecodeIndex)));

            assertThat(candidates.stream()
                            .map(MethodResolver.Declaration::getDescriptor)
                            .collect(Collectors.joining()))
                    .isEqualTo(expected);
        }
    }
}
