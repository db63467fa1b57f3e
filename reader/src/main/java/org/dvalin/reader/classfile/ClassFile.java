package org.dvalin.reader.classfile;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.Access;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.Type;
import org.dvalin.model.naming.ConstructorNames;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/**
 * The debug-relevant content of one class file (JVMS 4.1).
 *
 * @param source the source file's path, including the package directory, or null without a {@code SourceFile} attribute
 */
record ClassFile(
        String name,
        @Nullable String superclass,
        boolean isInterface,
        @Nullable String source,
        SourceMap sourceMap,
        List<FieldInfo> fields,
        List<MethodTables> methods) {

    private static final int MAGIC = 0xcafebabe;

    /** A field. {@code constant} is the value of a primitive {@code static final} one with a {@code ConstantValue}. */
    record FieldInfo(
            String name,
            Type type,
            Access access,
            boolean isStatic,
            @Nullable Location constant) {
        FieldInfo {
            // ASM returns null for constant pool index 0. Every other name is dereferenced during parsing, which
            // detects that.
            Objects.requireNonNull(name);
        }
    }

    static ClassFile parse(byte[] bytes, String sourceName) {
        if (bytes.length < 10 || ByteBuffer.wrap(bytes).getInt() != MAGIC) {
            throw new BadInputException(sourceName, "not a class file");
        }
        try {
            return new Parser(bytes).parse();
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            // ASM validates only the version, so a corrupt file causes an arbitrary exception.
            String message = String.valueOf(e.getMessage());
            throw new BadInputException(
                    sourceName, message.startsWith("Unsupported") ? message : "a corrupt class file");
        }
    }

    static Access convertAccess(int flags) {
        if ((flags & Opcodes.ACC_PRIVATE) != 0) {
            return Access.PRIVATE;
        }
        // Debug formats have no package-private access; GraalVM also emits it as public.
        return (flags & Opcodes.ACC_PROTECTED) != 0 ? Access.PROTECTED : Access.PUBLIC;
    }

    static Type convertType(org.objectweb.asm.Type type) {
        return switch (type.getDescriptor().charAt(0)) {
            case 'V' -> Primitive.VOID;
            case 'Z' -> Primitive.BOOLEAN;
            case 'B' -> Primitive.BYTE;
            case 'C' -> Primitive.CHAR;
            case 'S' -> Primitive.SHORT;
            case 'I' -> Primitive.INT;
            case 'J' -> Primitive.LONG;
            case 'F' -> Primitive.FLOAT;
            case 'D' -> Primitive.DOUBLE;
            default -> ClassRef.of(type.getClassName());
        };
    }

    /** JVMS 4.7.2. The attribute of a field that is not final gives only its initial value. */
    private static @Nullable Location findConstant(FieldNode field) {
        int flags = Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;
        if ((field.access & flags) != flags
                || !(field.value instanceof Number value)
                || !(convertType(field.desc) instanceof Primitive type)) {
            return null;
        }
        long bits = value instanceof Float single
                ? Float.floatToRawIntBits(single)
                : value instanceof Double number ? Double.doubleToRawLongBits(number) : value.longValue();
        return Location.constant(bits, type.size());
    }

    static Type convertType(String descriptor) {
        return convertType(org.objectweb.asm.Type.getType(descriptor));
    }

    /** A label that retains its bytecode index, which ASM's labels do not. */
    static final class IndexedLabel extends Label {
        final int index;

        IndexedLabel(int index) {
            this.index = index;
        }
    }

    private static final class Parser extends ClassReader {
        private final List<MethodScanner> scanners = new ArrayList<>();

        private final int size;

        Parser(byte[] bytes) {
            super(bytes);
            size = bytes.length;
        }

        /** ASM allocates the buffer for an unknown attribute without validating its length. */
        @Override
        public byte[] readBytes(int offset, int length) {
            Objects.checkFromIndexSize(offset, length, size);
            return super.readBytes(offset, length);
        }

        ClassFile parse() {
            ClassNode node = new ClassNode(Opcodes.ASM9) {
                @Override
                public MethodVisitor visitMethod(
                        int flags, String name, String descriptor, String signature, String[] exceptions) {
                    scanners.add(new MethodScanner(flags, name, descriptor));
                    return scanners.get(scanners.size() - 1);
                }
            };
            accept(node, SKIP_FRAMES);
            String name = node.name.replace('/', '.');
            String directory = node.name.substring(0, node.name.lastIndexOf('/') + 1);
            String source = node.sourceFile == null || node.sourceFile.isEmpty() ? null : directory + node.sourceFile;
            SourceMap sourceMap = SourceMap.parse(node.sourceDebug);
            String constructorName = getConstructorName(name);
            return new ClassFile(
                    name,
                    node.superName == null ? null : node.superName.replace('/', '.'),
                    (node.access & Opcodes.ACC_INTERFACE) != 0,
                    source,
                    sourceMap,
                    node.fields.stream()
                            .map(field -> new FieldInfo(
                                    field.name,
                                    convertType(field.desc),
                                    convertAccess(field.access),
                                    (field.access & Opcodes.ACC_STATIC) != 0,
                                    findConstant(field)))
                            .toList(),
                    scanners.stream()
                            .map(scanner -> scanner.buildTables(name, constructorName, source, sourceMap))
                            .toList());
        }

        /**
         * Debuggers cannot parse {@code <init>}, so a constructor uses its class's name, unless a method has that name.
         */
        private String getConstructorName(String owner) {
            String name = ConstructorNames.toIdentifier(owner);
            return scanners.stream().anyMatch(method -> method.name().equals(name)) ? "<init>" : name;
        }

        @Override
        protected Label readLabel(int index, Label[] labels) {
            if (labels[index] == null) {
                labels[index] = new IndexedLabel(index);
            }
            return labels[index];
        }

        @Override
        protected void readBytecodeInstructionOffset(int index) {
            scanners.get(scanners.size() - 1).recordInstruction(index);
        }
    }
}
