package org.dvalin.unwind;

import static org.dvalin.formats.pe.Pe.*;
import static org.dvalin.unwind.WalkEnd.*;

import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.dvalin.model.X64Register;
import org.dvalin.unwind.FunctionTable.RuntimeFunction;
import org.dvalin.unwind.UnwindInfo.UnwindCode;
import org.jspecify.annotations.Nullable;

/**
 * Walks Windows x64 stacks using their modules' {@link FunctionTable}s.
 *
 * <p>Only a leaf function that does not modify the stack pointer may lack an entry, so an innermost address without one
 * is treated as a leaf. In an outer frame, such an address proves that its module violates the ABI, and this walker no
 * longer assumes leaves in that module.
 */
public final class WindowsWalker implements Walker {
    private static final int RSP = X64Register.RSP.number();
    /** The model orders the registers by hardware encoding, as unwind codes do. */
    private static final X64Register[] BY_ENCODING = X64Register.values();

    private final Set<FunctionTable> distrusted = Collections.newSetFromMap(new WeakHashMap<>());
    private final RegisterSet frame = new RegisterSet();
    private final Set<Long> badCallTargets;
    private boolean interrupted;

    /** Creates a walker that assumes a call through a bad pointer only in the null page. */
    public WindowsWalker() {
        this(Set.of());
    }

    /**
     * Creates a walker for a process that faulted.
     *
     * @param badCallTargets addresses at which an instruction fetch failed, so that a thread there has an empty frame.
     *     Any other address outside the modules may be generated code, whose frame layout is unknown.
     */
    public WindowsWalker(Set<Long> badCallTargets) {
        this.badCallTargets = Set.copyOf(badCallTargets);
    }

    @Override
    public WalkEnd walk(AddressSpace space, Registers registers, Memory memory, StackTrace trace) {
        frame.copyFrom(registers);
        trace.start(frame.pc());
        interrupted = true;
        while (frame.has(RSP)) {
            long stackPointer = frame.get(RSP);
            WalkEnd end = unwindFrame(space, memory);
            if (end != null) {
                return end;
            } else if (frame.pc() == 0) {
                return ROOT_REACHED;
            } else if (frame.get(RSP) <= stackPointer) {
                return NO_PROGRESS;
            } else if (!isCode(space, interrupted ? frame.pc() : frame.pc() - 1)) {
                return NO_INFORMATION;
            } else if (!trace.add(frame.pc())) {
                return DEPTH_LIMIT;
            } else if (interrupted) {
                trace.markExact(trace.size() - 1);
            }
        }
        return NO_INFORMATION;
    }

    /**
     * Tests whether a module is known to violate the ABI.
     *
     * @param module the module to test
     * @return whether a walk has found a caller in it that has no entry
     */
    public boolean distrusts(CodeModule module) {
        return module.tables() instanceof FunctionTable table && distrusted.contains(table);
    }

    private static boolean isCode(AddressSpace space, long address) {
        CodeModule module = space.moduleAt(address);
        return module != null
                && (!(module.tables() instanceof FunctionTable table) || table.isCode(address - module.bias()));
    }

    /** Replaces {@link #frame} with its caller, or returns the reason that the walk ends. */
    private @Nullable WalkEnd unwindFrame(AddressSpace space, Memory memory) {
        boolean innermost = interrupted;
        interrupted = false;
        long address = innermost ? frame.pc() : frame.pc() - 1;
        CodeModule module = space.moduleAt(address);
        if (module == null) {
            boolean badCallTarget = DwarfWalker.isNullCall(address) || badCallTargets.contains(address);
            return innermost && badCallTarget ? unwindLeaf(memory) : NO_INFORMATION;
        }
        if (!(module.tables() instanceof FunctionTable table)) {
            return NO_INFORMATION;
        }
        RuntimeFunction entry = table.findEntry(address - module.bias());
        if (entry == null) {
            if (!innermost) {
                distrusted.add(table);
            }
            return distrusted.contains(table) ? DISTRUSTED_MODULE : unwindLeaf(memory);
        }
        UnwindInfo info = table.getUnwindInfo(entry);
        if (info == null) {
            return NO_INFORMATION;
        }
        long rva = frame.pc() - module.bias();
        // A return address can be at the start of an epilogue but not inside one, and the codes are still valid there.
        Epilogue epilogue = innermost ? Epilogue.decodeAt(table, rva, info.frameRegister()) : null;
        return epilogue != null
                ? emulateEpilogue(epilogue, memory)
                : undoPrologue(table, info, rva - entry.start(), memory);
    }

    /** A return address of 0 does not prove a root when its slot was only assumed. */
    private @Nullable WalkEnd unwindLeaf(Memory memory) {
        WalkEnd end = popReturnAddress(memory);
        return end == null && frame.pc() == 0 ? NO_INFORMATION : end;
    }

    private @Nullable WalkEnd emulateEpilogue(Epilogue epilogue, Memory memory) {
        if (!frame.has(toDwarfNumber(epilogue.base()))) {
            return NO_INFORMATION;
        }
        frame.set(RSP, frame.get(toDwarfNumber(epilogue.base())) + epilogue.displacement());
        for (int register : epilogue.pops()) {
            popRegister(register, memory);
        }
        return popReturnAddress(memory);
    }

    /** Undoes the prologue operations executed before {@code offset}, then all those of the chained entries. */
    private @Nullable WalkEnd undoPrologue(FunctionTable table, UnwindInfo first, long offset, Memory memory) {
        UnwindInfo info = first;
        long executedOffset = offset < first.prologueSize() ? offset : Long.MAX_VALUE;
        for (int link = 0; info != null && link < FunctionTable.MAX_CHAIN_LENGTH; link++) {
            long base = frame.get(RSP);
            if (hasFrameRegister(info, executedOffset)) {
                if (!frame.has(toDwarfNumber(info.frameRegister()))) {
                    return NO_INFORMATION;
                }
                base = frame.get(toDwarfNumber(info.frameRegister())) - info.frameOffset();
            }
            for (UnwindCode code : info.codes()) {
                if (code.prologueOffset() > executedOffset) {
                    continue;
                }
                switch (code.operation()) {
                    case UWOP_PUSH_NONVOL -> popRegister(code.info(), memory);
                    case UWOP_ALLOC_LARGE -> frame.set(RSP, frame.get(RSP) + code.amount());
                    case UWOP_SET_FPREG -> frame.set(RSP, base);
                    case UWOP_SAVE_NONVOL -> restoreRegister(code.info(), base + code.amount(), memory);
                    default -> {
                        return unwindMachineFrame(frame.get(RSP) + (code.info() == 0 ? 0 : 8), memory);
                    }
                }
            }
            if (info.parent() == null) {
                return popReturnAddress(memory);
            }
            info = table.getUnwindInfo(info.parent());
            executedOffset = Long.MAX_VALUE;
        }
        return NO_INFORMATION;
    }

    private static boolean hasFrameRegister(UnwindInfo info, long executedOffset) {
        for (UnwindCode code : info.codes()) {
            if (code.operation() == UWOP_SET_FPREG && code.prologueOffset() > executedOffset) {
                return false;
            }
        }
        return info.frameRegister() != 0;
    }

    /** An interrupt or exception pushed rip, cs, the flags and rsp. */
    private @Nullable WalkEnd unwindMachineFrame(long address, Memory memory) {
        if (!memory.hasWord(address) || !memory.hasWord(address + 24)) {
            return UNREADABLE_MEMORY;
        }
        frame.setPc(memory.word(address));
        frame.set(RSP, memory.word(address + 24));
        interrupted = true;
        return null;
    }

    private @Nullable WalkEnd popReturnAddress(Memory memory) {
        long address = frame.get(RSP);
        if (!memory.hasWord(address)) {
            return UNREADABLE_MEMORY;
        }
        frame.setPc(memory.word(address));
        frame.set(RSP, address + 8);
        return null;
    }

    private void popRegister(int encoding, Memory memory) {
        long address = frame.get(RSP);
        restoreRegister(encoding, address, memory);
        frame.set(RSP, address + 8);
    }

    private void restoreRegister(int encoding, long address, Memory memory) {
        if (memory.hasWord(address)) {
            frame.set(toDwarfNumber(encoding), memory.word(address));
        } else {
            frame.invalidate(toDwarfNumber(encoding));
        }
    }

    private static int toDwarfNumber(int encoding) {
        return BY_ENCODING[encoding].number();
    }
}
