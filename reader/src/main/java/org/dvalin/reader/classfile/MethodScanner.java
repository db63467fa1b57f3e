package org.dvalin.reader.classfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;
import org.dvalin.reader.classfile.MethodTables.SlotRange;
import org.dvalin.reader.classfile.MethodTables.VariableInfo;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Collects the debug tables of one method, and derives its variables from them. */
final class MethodScanner extends MethodVisitor {
    /** The types that the instructions {@code istore} to {@code astore} write to a slot. */
    private static final List<Type> STORE_TYPES =
            List.of(Primitive.INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE, ClassRef.of("java.lang.Object"));

    private final int flags;
    private final String name;
    private final String descriptor;
    private final List<@Nullable String> parameterNames = new ArrayList<>();
    private final NavigableMap<Integer, Integer> lines = new TreeMap<>();
    private final List<LocalVariableEntry> entries = new ArrayList<>();
    private final NavigableMap<Integer, Set<Type>> stores = new TreeMap<>();
    private final List<VariableInfo> variables = new ArrayList<>();
    private int lastIndex;

    /** An entry of the {@code LocalVariableTable} (JVMS 4.7.13). */
    private record LocalVariableEntry(String name, Type type, SlotRange range) {}

    MethodScanner(int flags, String name, String descriptor) {
        super(Opcodes.ASM9);
        this.flags = flags;
        this.name = name;
        this.descriptor = descriptor;
    }

    String name() {
        return name;
    }

    void recordInstruction(int index) {
        lastIndex = index;
    }

    @Override
    public void visitParameter(@Nullable String parameter, int access) {
        parameterNames.add(parameter);
    }

    @Override
    public void visitLineNumber(int line, Label start) {
        lines.put(getBytecodeIndex(start), line);
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        if (opcode >= Opcodes.ISTORE && opcode <= Opcodes.ASTORE) {
            stores.computeIfAbsent(slot, first -> new HashSet<>()).add(STORE_TYPES.get(opcode - Opcodes.ISTORE));
        }
    }

    @Override
    public void visitLocalVariable(String local, String type, String signature, Label start, Label end, int slot) {
        // Kotlin marks the bytecode ranges of inline functions and lambdas with dummy variables.
        if (!local.startsWith("$i$")) {
            entries.add(new LocalVariableEntry(
                    local,
                    ClassFile.convertType(type),
                    new SlotRange(slot, getBytecodeIndex(start), getBytecodeIndex(end))));
        }
    }

    private static int getBytecodeIndex(Label label) {
        return ((ClassFile.IndexedLabel) label).index;
    }

    MethodTables buildTables(String owner, String constructorName, @Nullable String source, SourceMap sourceMap) {
        NavigableMap<Integer, SourceMap.Position> positions = new TreeMap<>();
        lines.forEach((index, line) -> positions.put(index, sourceMap.mapLine(source, line)));
        boolean hasTable = !entries.isEmpty();
        int firstLocal = addParameters(owner);
        if (hasTable) {
            addNamedLocals(positions, source);
        } else {
            addUnnamedLocals(firstLocal);
        }
        // A class file has no declaration line, so the first line of the body is used.
        int line = positions.values().stream()
                .filter(position -> position.isIn(source) && position.line() > 0)
                .mapToInt(SourceMap.Position::line)
                .findFirst()
                .orElse(0);
        return new MethodTables(
                name,
                descriptor,
                name.equals("<init>") ? constructorName : name,
                ClassFile.convertType(org.objectweb.asm.Type.getReturnType(descriptor)),
                ClassFile.convertAccess(flags),
                // A lambda body is flagged synthetic, but is user code.
                (flags & Opcodes.ACC_SYNTHETIC) != 0 && !name.startsWith("lambda$"),
                line,
                lastIndex,
                positions,
                variables);
    }

    /** Returns the first slot past the parameters. */
    private int addParameters(String owner) {
        int slot = 0;
        if ((flags & Opcodes.ACC_STATIC) == 0) {
            addParameter(Variable.Kind.RECEIVER, "this", ClassRef.of(owner), slot++);
        }
        org.objectweb.asm.Type[] types = org.objectweb.asm.Type.getArgumentTypes(descriptor);
        for (int i = 0; i < types.length; i++) {
            String declared = parameterNames.size() == types.length ? parameterNames.get(i) : null;
            addParameter(
                    Variable.Kind.PARAMETER,
                    declared != null ? declared : "arg" + i,
                    ClassFile.convertType(types[i]),
                    slot);
            slot += types[i].getSize();
        }
        return slot;
    }

    private void addParameter(Variable.Kind kind, String fallbackName, Type type, int slot) {
        for (LocalVariableEntry entry : entries) {
            if (entry.range.slot() == slot && entry.range.start() == 0) {
                entries.remove(entry);
                String parameter = kind == Variable.Kind.RECEIVER ? fallbackName : entry.name;
                variables.add(new VariableInfo(kind, parameter, type, 0, new ArrayList<>(List.of(entry.range))));
                return;
            }
        }
        // Optimizers reuse parameter slots. After a store of another type, the value is valid only at method entry.
        Set<Type> stored = stores.getOrDefault(slot, Set.of());
        boolean reused = !Set.of(getStoreType(type)).containsAll(stored)
                || (!stored.isEmpty() && type instanceof ClassRef)
                || entries.stream().anyMatch(entry -> entry.range.slot() == slot);
        SlotRange range = new SlotRange(slot, 0, reused ? 1 : lastIndex + 1);
        variables.add(new VariableInfo(kind, fallbackName, type, 0, new ArrayList<>(List.of(range))));
    }

    private static Type getStoreType(Type type) {
        return type instanceof ClassRef
                ? STORE_TYPES.get(STORE_TYPES.size() - 1)
                : STORE_TYPES.contains(type) ? type : Primitive.INT;
    }

    /** Merges entries with the same name and type and disjoint ranges, such as two loop counters, into one variable. */
    private void addNamedLocals(NavigableMap<Integer, SourceMap.Position> positions, @Nullable String source) {
        Map<List<Object>, VariableInfo> latest = new HashMap<>();
        entries.sort((a, b) -> a.range.start() - b.range.start());
        for (LocalVariableEntry entry : entries) {
            List<Object> key = List.of(entry.name, entry.type);
            VariableInfo local = latest.get(key);
            if (local == null || local.ranges().get(local.ranges().size() - 1).end() > entry.range.start()) {
                // A variable becomes live after the store that ends its declaration.
                Map.Entry<Integer, SourceMap.Position> store = positions.lowerEntry(entry.range.start());
                int line = store != null && store.getValue().isIn(source)
                        ? store.getValue().line()
                        : 0;
                local = new VariableInfo(Variable.Kind.LOCAL, entry.name, entry.type, line, new ArrayList<>());
                variables.add(local);
                latest.put(key, local);
            }
            local.ranges().add(entry.range);
        }
    }

    /** Without {@code -g}, adds a variable for each slot that stores only one type. */
    private void addUnnamedLocals(int firstLocal) {
        stores.tailMap(firstLocal).forEach((slot, types) -> {
            if (types.size() == 1) {
                List<SlotRange> wholeMethod = List.of(new SlotRange(slot, 0, lastIndex + 1));
                variables.add(new VariableInfo(
                        Variable.Kind.LOCAL, "slot" + slot, types.iterator().next(), 0, wholeMethod));
            }
        });
    }
}
