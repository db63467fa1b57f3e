package org.dvalin.unwind;

import static org.dvalin.unwind.WalkEnd.*;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameState;
import org.dvalin.reader.frame.CfiInterpreter;
import org.dvalin.reader.frame.RuleKind;
import org.dvalin.unwind.UnwindRow.RecoveryRule;
import org.jspecify.annotations.Nullable;

/**
 * The slow path of a {@link DwarfWalker}. It tracks every integer register and evaluates expressions. A rule may need a
 * register that the fast path did not track, so it first replays the frames that it skipped; each frame is unwound here
 * at most once per walk.
 */
final class GeneralUnwinder {
    private static final int MAX_CACHED_ROWS = 1 << 16;
    private static final UnwindRow NO_ROW = new UnwindRow(CfiInterpreter.NO_CFA, 0, null, List.of(), 0, false);

    /**
     * {@code mov x8, #139; svc #0}. The Linux AArch64 signal trampoline has no CFI, so it is recognized by its
     * instructions.
     */
    private static final long AARCH64_SIGRETURN = 0xd4000001_d2801168L;
    /**
     * The offset of x0 to x30, sp and pc in an {@code rt_sigframe}, after the siginfo and the start of the ucontext.
     */
    private static final int AARCH64_SAVED_REGISTERS = 128 + 176 + 8;

    private static final int AARCH64_PC = 32;
    private static final UnwindRow AARCH64_SIGNAL_FRAME = new UnwindRow(
            Architecture.AARCH64.stackPointer().number(),
            AARCH64_SAVED_REGISTERS,
            null,
            IntStream.rangeClosed(0, AARCH64_PC)
                    .mapToObj(register -> new RecoveryRule(register, RuleKind.OFFSET, 8L * register, null))
                    .toList(),
            AARCH64_PC,
            true);

    private final boolean isAArch64;
    private final boolean completeAddressSpace;
    private final int stackPointer;
    private final int framePointer;
    private final int returnAddress;
    private final UnwindRow atEntry;
    private final Long2ObjectOpenHashMap<UnwindRow> rows = new Long2ObjectOpenHashMap<>();
    private final CfiExpressionEvaluator evaluator = new CfiExpressionEvaluator();
    private AddressSpace space = AddressSpace.EMPTY;
    private long addressMask = -1;

    private RegisterSet frame = new RegisterSet();
    private RegisterSet caller = new RegisterSet();
    /** The index of {@link #frame} in the trace, or -1. */
    private int depth;
    /** The frame's stack pointer, or a lower bound if it is unknown. */
    private long minStackPointer;
    /** The lowest stack pointer of the walk. */
    private long lowestStackPointer;

    private boolean interrupted;
    private boolean guessed;
    /** The result of {@link #recover}. */
    private long recovered;

    GeneralUnwinder(Architecture architecture, boolean completeAddressSpace) {
        this.completeAddressSpace = completeAddressSpace;
        isAArch64 = architecture == Architecture.AARCH64;
        stackPointer = architecture.stackPointer().number();
        framePointer = architecture.framePointer().number();
        returnAddress = architecture.returnAddress().number();
        atEntry = UnwindRow.of(FrameState.atEntry(architecture));
    }

    void startGeneration(AddressSpace newSpace, long newAddressMask) {
        space = newSpace;
        addressMask = newAddressMask;
        rows.clear();
        rows.trim();
    }

    void restart() {
        depth = -1;
    }

    Registers frame() {
        return frame;
    }

    boolean isInterrupted() {
        return interrupted;
    }

    boolean isSignalReturn(long key, Memory memory) {
        return isAArch64 && memory.hasWord(key & ~3) && memory.word(key & ~3) == AARCH64_SIGRETURN;
    }

    /** Appends the caller of the trace's last frame, or returns the reason that the walk ends. */
    @Nullable
    WalkEnd addCaller(Registers initialRegisters, Memory memory, StackTrace trace) {
        if (depth < 0) {
            frame.copyFrom(initialRegisters);
            minStackPointer = lowestStackPointer = initialRegisters.get(stackPointer);
            interrupted = true;
            guessed = false;
            depth = 0;
        }
        for (; depth < trace.size; depth++) {
            WalkEnd end = unwindFrame(memory, trace);
            if (end != null) {
                return end;
            }
        }
        long key = computeKey();
        if (space.moduleAt(key - 1) == null && !interrupted && !isSignalReturn(key, memory)) {
            return NO_INFORMATION;
        } else if (!trace.add(frame.pc())) {
            return DEPTH_LIMIT;
        } else if (interrupted) {
            trace.markExact(depth);
        } else if (guessed) {
            trace.markGuessed(depth);
        }
        return null;
    }

    private long computeKey() {
        return interrupted ? frame.pc() + 1 : frame.pc();
    }

    private @Nullable WalkEnd unwindFrame(Memory memory, StackTrace trace) {
        UnwindRow row = rows.get(computeKey());
        if (row == null) {
            if (rows.size() == MAX_CACHED_ROWS) {
                rows.clear();
            }
            row = findRow(computeKey(), memory);
            rows.put(computeKey(), row);
        }
        if (row == NO_ROW && interrupted && isBadCallTarget(frame.pc())) {
            row = atEntry;
        }
        if (row.signalFrame) {
            // The kernel synthesized this return address, so no call instruction precedes it.
            trace.markExact(depth);
        }
        WalkEnd end = row == NO_ROW ? followFramePointer(memory) : applyRow(row, memory);
        if (end == null) {
            RegisterSet callee = frame;
            frame = caller;
            caller = callee;
            interrupted = row.signalFrame;
            guessed = row == NO_ROW || row == atEntry;
        }
        return end;
    }

    private UnwindRow findRow(long key, Memory memory) {
        if (isSignalReturn(key, memory)) {
            return AARCH64_SIGNAL_FRAME;
        }
        CodeModule module = space.moduleAt(key - 1);
        UnwindRow row = module != null && module.tables() instanceof FrameTable table
                ? table.findRow(key - 1 - module.bias())
                : null;
        return row == null ? NO_ROW : row;
    }

    /**
     * Whether no instruction can have executed at {@code pc}. gdb's cores do not specify which read-only mappings are
     * code.
     */
    private boolean isBadCallTarget(long pc) {
        CodeModule module = space.moduleAt(pc);
        if (module == null) {
            return completeAddressSpace || DwarfWalker.isNullCall(pc);
        }
        return completeAddressSpace && module.tables() instanceof FrameTable table && table.isData(pc - module.bias());
    }

    private @Nullable WalkEnd followFramePointer(Memory memory) {
        if (!frame.has(framePointer)) {
            return NO_INFORMATION;
        }
        long fp = frame.get(framePointer);
        // The register is known to be a frame pointer only inside a chain, so only there is its value meaningful.
        if (fp < minStackPointer) {
            return !guessed ? NO_INFORMATION : fp == 0 ? ROOT_REACHED : NO_PROGRESS;
        } else if (fp % Long.BYTES != 0 || fp > memory.stackEnd(minStackPointer) - 2 * Long.BYTES) {
            return NO_INFORMATION;
        } else if (!memory.hasWord(fp) || !memory.hasWord(fp + Long.BYTES)) {
            return UNREADABLE_MEMORY;
        }
        caller.reset(memory.word(fp + Long.BYTES) & addressMask).set(framePointer, memory.word(fp));
        minStackPointer = fp + 2 * Long.BYTES;
        // On AArch64 the frame record may be located anywhere in the frame.
        if (!isAArch64) {
            caller.set(stackPointer, minStackPointer);
        }
        return caller.pc() != 0 ? null : guessed ? ROOT_REACHED : NO_INFORMATION;
    }

    private @Nullable WalkEnd applyRow(UnwindRow row, Memory memory) {
        RecoveryRule returnAddressRule = row.findRule(row.returnAddressRegister);
        if (returnAddressRule.kind() == RuleKind.UNDEFINED) {
            return ROOT_REACHED;
        }
        if (!isAArch64) {
            // The PLT's expression reads rip.
            frame.set(returnAddress, frame.pc());
        }
        WalkEnd end = findCfa(row, returnAddressRule, memory);
        if (end != null) {
            return end;
        }
        long cfa = recovered;
        if (returnAddressRule.kind() == RuleKind.UNSPECIFIED || returnAddressRule.kind() == RuleKind.SAME_VALUE) {
            // The link register holds the return address only until the frame makes a call.
            end = isAArch64 && interrupted ? readRegister(row.returnAddressRegister) : NO_INFORMATION;
        } else {
            end = recover(returnAddressRule, cfa, memory);
        }
        if (end != null) {
            return end;
        }
        caller.copyFrom(frame);
        caller.setPc(recovered & addressMask);
        caller.set(stackPointer, cfa);
        for (RecoveryRule rule : row.rules) {
            if (rule.register() < RegisterSet.COUNT && !isPopped(rule, cfa, memory)) {
                if (recover(rule, cfa, memory) == null) {
                    caller.set(rule.register(), recovered);
                } else {
                    caller.invalidate(rule.register());
                }
            }
        }
        return checkProgress(row);
    }

    private @Nullable WalkEnd checkProgress(UnwindRow row) {
        if (caller.pc() == 0 && !row.signalFrame) {
            return row == atEntry ? NO_INFORMATION : ROOT_REACHED;
        } else if (!caller.has(stackPointer)) {
            return NO_INFORMATION;
        }
        long sp = caller.get(stackPointer);
        // A signal handler may run on an alternate stack. Each switch must reach a new minimum, which prevents cycles.
        boolean switched = row.signalFrame && sp < lowestStackPointer;
        if (sp <= minStackPointer && !switched && !(sp == minStackPointer && interrupted && !row.signalFrame)) {
            return NO_PROGRESS;
        }
        minStackPointer = sp;
        lowestStackPointer = Math.min(lowestStackPointer, sp);
        return null;
    }

    /** Compilers keep a register's rule after its pop, and a profiler copies nothing below the stack pointer. */
    private boolean isPopped(RecoveryRule rule, long cfa, Memory memory) {
        long address = cfa + rule.operand();
        return rule.kind() == RuleKind.OFFSET && interrupted && address < minStackPointer && !memory.hasWord(address);
    }

    private @Nullable WalkEnd findCfa(UnwindRow row, RecoveryRule returnAddressRule, Memory memory) {
        if (row.cfaRegister == CfiInterpreter.BY_EXPRESSION) {
            return evaluate(row.cfaExpression, false, 0, memory);
        }
        RecoveryRule saved = row.findRule(framePointer);
        boolean hasRecord = saved.kind() == RuleKind.OFFSET
                && returnAddressRule.kind() == RuleKind.OFFSET
                && returnAddressRule.operand() == saved.operand() + Long.BYTES;
        // The callee was unwound by the frame pointer, which points to this frame's record if it has one.
        boolean byRecord = row.cfaRegister == stackPointer && !frame.has(stackPointer) && hasRecord;
        WalkEnd end = readRegister(byRecord ? framePointer : row.cfaRegister);
        recovered += byRecord ? -saved.operand() : row.cfaOffset;
        return end;
    }

    private @Nullable WalkEnd recover(RecoveryRule rule, long cfa, Memory memory) {
        return switch (rule.kind()) {
            case UNSPECIFIED, SAME_VALUE -> readRegister(rule.register());
            case UNDEFINED -> NO_INFORMATION;
            case OFFSET -> loadWord(cfa + rule.operand(), memory);
            case REGISTER -> readRegister((int) rule.operand());
            case VAL_OFFSET -> {
                recovered = cfa + rule.operand();
                yield null;
            }
            case VAL_EXPRESSION -> evaluate(rule.expression(), true, cfa, memory);
            case EXPRESSION -> {
                WalkEnd end = evaluate(rule.expression(), true, cfa, memory);
                yield end != null ? end : loadWord(recovered, memory);
            }
        };
    }

    private @Nullable WalkEnd evaluate(@Nullable CfiExpression expression, boolean pushCfa, long cfa, Memory memory) {
        if (expression == null) {
            return NO_INFORMATION;
        }
        evaluator.clear();
        if (pushCfa) {
            evaluator.push(cfa);
        }
        WalkEnd end = evaluator.evaluate(expression, frame, memory);
        recovered = evaluator.getResult();
        return end;
    }

    private @Nullable WalkEnd readRegister(int register) {
        if (!frame.has(register)) {
            return NO_INFORMATION;
        }
        recovered = frame.get(register);
        return null;
    }

    private @Nullable WalkEnd loadWord(long address, Memory memory) {
        if (!memory.hasWord(address)) {
            return UNREADABLE_MEMORY;
        }
        recovered = memory.word(address);
        return null;
    }
}
