package org.dvalin.writer.dwarf;

import java.util.List;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassDef;
import org.dvalin.model.Field;
import org.dvalin.model.Program;
import org.dvalin.model.Type;

/** The field layout of a C++ compiler: in declaration order, each aligned to its size. */
final class CppLayout {
    private CppLayout() {}

    /** Whether the class's own fields have their C++ offsets. Conservatively false if that is uncertain. */
    static boolean hasCppFieldOffsets(ClassDef definition, Program program) {
        if (definition.kind() == ClassDef.Kind.INTERFACE || definition.fields().isEmpty()) {
            return true;
        }
        if (hasNarrowPointer(definition, program)) {
            return false;
        }
        int end = computeInheritedEnd(definition, program);
        for (Field field : definition.fields()) {
            Type element = getElementType(field);
            int alignment = program.sizeOf(element);
            if (element instanceof Type.Embedded
                    || alignment == 0
                    || field.offset() != (end + alignment - 1) / alignment * alignment) {
                return false;
            }
            end = field.offset() + program.sizeOf(field.type());
        }
        return true;
    }

    /** lldb assumes 8 bytes for every pointer, regardless of {@code DW_AT_byte_size}. Inherited fields are included. */
    private static boolean hasNarrowPointer(ClassDef definition, Program program) {
        for (ClassDef owner = definition;
                owner != null;
                owner = owner.superclass() == null ? null : program.findDefinition(owner.superclass())) {
            for (Field field : owner.fields()) {
                if (getElementType(field) instanceof Type.Encoded encoded
                        && encoded.encoding().size() < Architecture.WORD_SIZE) {
                    return true;
                }
            }
        }
        return false;
    }

    private static Type getElementType(Field field) {
        return field.type() instanceof Type.Array array ? array.element() : field.type();
    }

    private static int computeInheritedEnd(ClassDef definition, Program program) {
        ClassDef ancestor = definition;
        while (ancestor.superclass() != null && (ancestor = program.findDefinition(ancestor.superclass())) != null) {
            List<Field> fields = ancestor.fields();
            if (!fields.isEmpty()) {
                Field last = fields.get(fields.size() - 1);
                return last.offset() + program.sizeOf(last.type());
            }
        }
        return 0;
    }
}
