package org.dvalin.writer.codeview.records;

import static org.dvalin.formats.pe.CodeView.*;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.ModelException;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/** Assigns a type index to each model type. Classes are referenced through forward references, which breaks cycles. */
final class TypeTable {
    private static final int MAX_NESTING = 1000;
    private static final int POINTER_SIZE_SHIFT = 13;
    private static final ReferenceEncoding RAW_ENCODING = new ReferenceEncoding(Architecture.WORD_SIZE, null, 0, 0);

    private final Program program;
    private final TypeRecords records;
    private final RecordNameEncoder names;
    private final Map<Type, Entry> entries = new HashMap<>();
    /** Models reuse type instances, and identity comparison is much faster than structural comparison. */
    private final IdentityHashMap<Type, Entry> entriesByIdentity = new IdentityHashMap<>();

    private int nesting;

    /** A type index, and the size of a value in bytes. */
    record Entry(int index, int size) {}

    TypeTable(Program program, TypeRecords records, RecordNameEncoder names) {
        this.program = program;
        this.records = records;
        this.names = names;
    }

    TypeRecords records() {
        return records;
    }

    int indexOf(Type type) {
        return intern(type).index();
    }

    Entry intern(Type type) {
        Entry entry = entriesByIdentity.get(type);
        if (entry == null) {
            entry = entries.get(type);
            if (entry == null) {
                if (++nesting > MAX_NESTING) {
                    throw new ModelException("a type", "nests deeper than the limit of " + MAX_NESTING);
                }
                entry = new Entry(addType(type), program.sizeOf(type));
                nesting--;
                entries.put(type, entry);
            }
            entriesByIdentity.put(type, entry);
        }
        return entry;
    }

    private int addType(Type type) {
        if (type instanceof Primitive primitive) {
            int simple = findSimpleType(primitive);
            return simple != T_NOTYPE ? simple : addArray(T_UCHAR, primitive.size());
        } else if (type instanceof ClassRef ref) {
            Type alias = findAliasTarget(ref);
            return alias != null ? indexOf(alias) : addPointer(indexOf(ref.embedded()));
        } else if (type instanceof Type.Embedded embedded) {
            Type alias = findAliasTarget(embedded.target());
            return alias != null ? indexOf(alias) : addForwardReference(embedded.target());
        } else if (type instanceof Type.Pointer pointer) {
            return addPointer(indexOf(pointer.target()));
        } else if (type instanceof Type.Array array) {
            return addArray(indexOf(array.element()), program.sizeOf(array));
        }
        return addEncodedReference((Type.Encoded) type);
    }

    private @Nullable Type findAliasTarget(ClassRef ref) {
        ClassDef definition = program.findDefinition(ref);
        return definition == null ? null : definition.aliasOf();
    }

    private static int findSimpleType(Primitive type) {
        return switch (type.kind()) {
            case VOID -> T_VOID;
            case BOOLEAN -> selectBySize(type, T_BOOL08, T_BOOL16, T_BOOL32, T_BOOL64, T_NOTYPE);
            case SIGNED -> selectBySize(type, T_CHAR, T_SHORT, T_INT4, T_QUAD, T_OCT);
            case SIGNED_CHARACTER -> selectBySize(type, T_RCHAR, T_SHORT, T_INT4, T_QUAD, T_OCT);
            case UNSIGNED ->
                type.equals(Primitive.CHAR) ? T_WCHAR : selectBySize(type, T_UCHAR, T_USHORT, T_UINT4, T_UQUAD, T_UOCT);
            case UNSIGNED_CHARACTER -> selectBySize(type, T_UCHAR, T_WCHAR, T_CHAR32, T_UQUAD, T_UOCT);
            // A 16-byte float may be x87 extended or quadruple precision, and the model does not distinguish them.
            case FLOAT -> selectBySize(type, T_NOTYPE, T_REAL16, T_REAL32, T_REAL64, T_NOTYPE);
        };
    }

    /** The choices are for 1, 2, 4, 8 and 16 bytes. */
    private static int selectBySize(Primitive type, int... choices) {
        int log = Integer.numberOfTrailingZeros(type.size());
        return Integer.bitCount(type.size()) == 1 && log < choices.length ? choices[log] : T_NOTYPE;
    }

    private int addPointer(int target) {
        if (target <= 0xff) {
            return CV_TM_NPTR64 << 8 | target;
        }
        records.begin(LF_POINTER).u32(target).u32(CV_PTR_64 | Architecture.WORD_SIZE << POINTER_SIZE_SHIFT);
        return records.end();
    }

    private int addArray(int element, int bytes) {
        RecordSink.writeNumericLeaf(records.begin(LF_ARRAY).u32(element).u32(T_UQUAD), bytes, false)
                .u8(0);
        return records.end();
    }

    /**
     * No reader can decode an encoded reference, and as a pointer it would show the wrong object, so it becomes a
     * struct that wraps an integer.
     */
    private int addEncodedReference(Type.Encoded type) {
        ReferenceEncoding encoding = type.encoding();
        if (encoding.equals(RAW_ENCODING)) {
            return indexOf(type.target());
        }
        FieldList fields = new FieldList();
        fields.add(LF_MEMBER)
                .u16(CV_public)
                .u32(encoding.size() == 4 ? T_UINT4 : T_UQUAD)
                .u16(0)
                .string("encoded");
        ClassRef name = new ClassRef(type.target().loader(), type.name());
        return defineClass(LF_STRUCTURE, name, 1, fields.writeTo(records), encoding.size());
    }

    private int addForwardReference(ClassRef ref) {
        ClassDef definition = program.findDefinition(ref);
        beginClass(definition == null ? LF_CLASS : getLeafKind(definition), 0, T_NOTYPE, 0)
                .bytes(names.encode(ref.toString()))
                .u8(0);
        return records.end();
    }

    static int getLeafKind(ClassDef definition) {
        return switch (definition.kind()) {
            case INTERFACE -> LF_UNION;
            case STRUCT -> LF_STRUCTURE;
            case CLASS, ALIAS -> LF_CLASS;
        };
    }

    /** Adds the definition that forward references with this name resolve to. */
    int defineClass(int leaf, ClassRef ref, int members, int fieldList, int size) {
        byte[] name = names.encode(ref.toString());
        beginClass(leaf, members, fieldList, size).bytes(name).u8(0);
        return records.endDefinition(name);
    }

    private ByteSink beginClass(int leaf, int members, int fieldList, int size) {
        // The member count has 16 bits. Readers use the field list instead.
        ByteSink out = records.begin(leaf).u16(Math.min(members, 0xffff));
        out.u16(fieldList == T_NOTYPE ? CV_PROP_FWDREF : 0).u32(fieldList);
        if (leaf != LF_UNION) {
            out.u32(T_NOTYPE).u32(T_NOTYPE); // No derivation list and no vtable shape.
        }
        return RecordSink.writeNumericLeaf(out, size, false);
    }
}
