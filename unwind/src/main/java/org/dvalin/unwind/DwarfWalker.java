package org.dvalin.unwind;

import static org.dvalin.unwind.PackedUnwindRule.*;
import static org.dvalin.unwind.WalkEnd.*;

import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/**
 * Walks x86-64 and AArch64 stacks using their modules' {@link FrameTable}s. Unwinding an address that is already cached
 * allocates nothing.
 *
 * <pre>{@code
 * FrameTable table = FrameTable.of(elf, null, error -> System.err.println(error.getMessage()));
 * AddressSpace space = AddressSpace.EMPTY.load(start, end, CodeModule.of(bias, table));
 * DwarfWalker walker = new DwarfWalker(Architecture.X86_64);
 * StackTrace trace = new StackTrace(256);
 * WalkEnd reason = walker.walk(space, registers, memory, trace);
 * }</pre>
 *
 * Nearly every frame needs only the stack pointer and the frame pointer. On the first visit to an address, the caller
 * is computed from both the tables and the frame pointer, and the rule is cached with whether they agree. The remaining
 * frames use a {@link GeneralUnwinder}.
 */
public final class DwarfWalker implements Walker {
    private static final int NULL_PAGE = 4096;
    /** The smallest virtual address width that Linux uses on AArch64. */
    private static final long MIN_ADDRESS_MASK = (1L << 39) - 1;

    private final Architecture architecture;
    private final int stackPointerNumber;
    private final int framePointerNumber;
    private final boolean verifiesFramePointers;
    private final RuleCache cache = new RuleCache();
    private final GeneralUnwinder general;

    private @Nullable AddressSpace generation;
    /** Clears the pointer authentication code from a return address. */
    private long addressMask = -1;

    // The state of the trace's last frame. An unknown frame pointer is 0.
    private long key;
    private long sp;
    private long fp;
    private long rule;

    private long byFramePointer;
    private long byTables;
    private long byGeneralRules;
    private long withoutTables;
    private long misses;
    private long generations;

    /**
     * Creates a walker with an empty cache.
     *
     * @param architecture the architecture of the process
     */
    public DwarfWalker(Architecture architecture) {
        this(architecture, true, false);
    }

    private DwarfWalker(Architecture architecture, boolean verifiesFramePointers, boolean completeAddressSpace) {
        this.architecture = architecture;
        this.verifiesFramePointers = verifiesFramePointers;
        stackPointerNumber = architecture.stackPointer().number();
        framePointerNumber = architecture.framePointer().number();
        general = new GeneralUnwinder(architecture, completeAddressSpace);
    }

    /**
     * Creates a walker that always uses the tables where they exist. It finds the same frames, and serves as a
     * baseline.
     *
     * @param architecture the architecture of the process
     * @return a new walker
     */
    public static DwarfWalker withoutFramePointerCache(Architecture architecture) {
        return new DwarfWalker(architecture, false, false);
    }

    /**
     * Creates a walker for address spaces that list all executable memory, as that of a core file does. A thread that
     * was interrupted at any other address has called through a bad pointer, so its frame is empty. Other walkers assume
     * that only in the null page.
     *
     * @param architecture of the process
     * @return a new walker
     */
    public static DwarfWalker forCompleteAddressSpace(Architecture architecture) {
        return new DwarfWalker(architecture, true, true);
    }

    /**
     * Returns the walker's statistics.
     *
     * @return the totals of all walks so far
     */
    public WalkCounts counts() {
        return new WalkCounts(byFramePointer, byTables, byGeneralRules, withoutTables, misses, generations);
    }

    /**
     * Tests whether the tables mark a frame as outermost.
     *
     * @param space the code mappings
     * @param address the frame's {@linkplain StackTrace#codeAddress code address}
     * @return whether the frame has no caller
     */
    public static boolean isOutermost(AddressSpace space, long address) {
        CodeModule module = space.moduleAt(address);
        return module != null && findPackedRule(module, address) == OUTERMOST;
    }

    private static long findPackedRule(CodeModule module, long address) {
        return module.tables() instanceof FrameTable table ? table.findPackedRule(address - module.bias()) : NO_TABLES;
    }

    /** A thread stopped at such a {@code pc} has just called through a null pointer, so its frame is empty. */
    static boolean isNullCall(long pc) {
        return pc >= 0 && pc < NULL_PAGE;
    }

    @Override
    public WalkEnd walk(AddressSpace space, Registers registers, Memory memory, StackTrace trace) {
        if (space != generation) {
            startGeneration(space);
        }
        trace.start(registers.pc());
        if (!registers.has(stackPointerNumber)) {
            return NO_INFORMATION;
        }
        resume(registers, true);
        general.restart();
        while (true) {
            if (rule == UNKNOWN) {
                rule = cache.get(key);
            }
            int kind = getKind(rule);
            int previousSize = trace.size;
            if (kind == OUTERMOST) {
                return ROOT_REACHED;
            } else if (kind == VERIFIED_FP || kind == VERIFIED_SP) {
                followFramePointers(memory, trace);
            } else if (kind == FROM_SP || kind == FROM_FP) {
                followTables(memory, trace);
            }
            if (trace.size > previousSize) {
                key = trace.addresses[trace.size - 1];
            } else {
                WalkEnd end = kind == UNKNOWN
                        ? resolveRule(space, registers, memory, trace)
                        : handleFastPathExit(registers, memory, trace);
                if (end != null) {
                    return end;
                }
            }
        }
    }

    private void startGeneration(AddressSpace space) {
        generation = space;
        generations++;
        cache.clear();
        if (architecture == Architecture.AARCH64) {
            addressMask = -1L >>> Long.numberOfLeadingZeros(space.getLastAddress() | MIN_ADDRESS_MASK);
        }
        general.startGeneration(space, addressMask);
    }

    private void resume(Registers frame, boolean interrupted) {
        key = interrupted ? frame.pc() + 1 : frame.pc();
        sp = frame.get(stackPointerNumber);
        fp = frame.has(framePointerNumber) ? frame.get(framePointerNumber) : 0;
        rule = UNKNOWN;
    }

    // The two fast loops are separate and call only inlined methods, so that each fits in the CPU's registers. An
    // address that they append is validated as code by its own lookup.

    /** The next frame's address does not depend on a lookup, so the CPU can follow the chain speculatively. */
    private void followFramePointers(Memory memory, StackTrace trace) {
        long[] slots = cache.slots();
        long[] addresses = trace.addresses;
        int size = trace.size;
        long sp = this.sp;
        long fp = this.fp;
        long rule = this.rule;
        while (size < addresses.length) {
            long returnSlot = fp + Long.BYTES;
            // Unless the tables guarantee a frame pointer, the register may have matched by coincidence.
            boolean isValid = getKind(rule) == VERIFIED_FP
                    ? fp >= sp
                    : getKind(rule) == VERIFIED_SP && returnSlot == sp + getReturnAddressOffset(rule);
            if (!isValid || !memory.hasWord(fp) || !memory.hasWord(returnSlot)) {
                break;
            }
            fp = memory.word(fp);
            sp = returnSlot + getCallerSpOffset(rule);
            long address = readReturnAddress(memory, returnSlot);
            addresses[size++] = address;
            rule = RuleCache.peek(slots, address);
        }
        byFramePointer += size - trace.size;
        saveState(trace, size, sp, fp, rule);
    }

    private void followTables(Memory memory, StackTrace trace) {
        long[] slots = cache.slots();
        long[] addresses = trace.addresses;
        int size = trace.size;
        long sp = this.sp;
        long fp = this.fp;
        long rule = this.rule;
        while (size < addresses.length) {
            long returnSlot;
            if (getKind(rule) == FROM_SP) {
                returnSlot = sp + getReturnAddressOffset(rule);
            } else if (getKind(rule) == FROM_FP && fp + getReturnAddressOffset(rule) >= sp) {
                returnSlot = fp + getReturnAddressOffset(rule);
            } else {
                break;
            }
            if (!memory.hasWord(returnSlot)) {
                break;
            }
            if (changesFramePointer(rule)) {
                long saved = returnSlot + getSavedFpOffset(rule);
                if (!memory.hasWord(saved)) {
                    break;
                }
                fp = saved == returnSlot ? 0 : memory.word(saved);
            }
            sp = returnSlot + getCallerSpOffset(rule);
            long address = readReturnAddress(memory, returnSlot);
            addresses[size++] = address;
            rule = RuleCache.peek(slots, address);
        }
        byTables += size - trace.size;
        saveState(trace, size, sp, fp, rule);
    }

    private long readReturnAddress(Memory memory, long returnSlot) {
        return addressMask == -1 ? memory.word(returnSlot) : memory.word(returnSlot) & addressMask;
    }

    private void saveState(StackTrace trace, int size, long lastSp, long lastFp, long lastRule) {
        trace.size = size;
        sp = lastSp;
        fp = lastFp;
        rule = lastRule;
    }

    /** Caches the rule for the last frame's address, or removes the frame if the address is not code. */
    private @Nullable WalkEnd resolveRule(
            AddressSpace space, Registers initialRegisters, Memory memory, StackTrace trace) {
        boolean interrupted = trace.isExact(trace.size - 1);
        if (key == 0) {
            trace.size -= interrupted ? 0 : 1;
            return interrupted ? NO_INFORMATION : ROOT_REACHED;
        }
        misses++;
        CodeModule module = space.moduleAt(key - 1);
        if (general.isSignalReturn(key, memory)) {
            cache.put(key, GENERAL);
        } else if (module != null) {
            cache.put(key, verifyRule(findPackedRule(module, key - 1)));
        } else if (interrupted) {
            // Not cached, because a cached key is assumed to be a return address into code.
            return walkSlowPath(initialRegisters, memory, trace);
        } else {
            trace.size--;
            return NO_INFORMATION;
        }
        return null;
    }

    /**
     * The tables and the frame pointer agree if they read the return address and the saved frame pointer from the same
     * slots.
     */
    private long verifyRule(long found) {
        int kind = getKind(found);
        if (!verifiesFramePointers || (kind != FROM_SP && kind != FROM_FP)) {
            return found;
        }
        long byTable = (kind == FROM_SP ? sp : fp) + getReturnAddressOffset(found);
        boolean agree = byTable == fp + Long.BYTES && byTable + getSavedFpOffset(found) == fp;
        return agree ? withKind(found, kind == FROM_SP ? VERIFIED_SP : VERIFIED_FP) : found;
    }

    /** Handles the frame at which a fast loop stopped. The two most common ends of a sample avoid the slow path. */
    private @Nullable WalkEnd handleFastPathExit(Registers initialRegisters, Memory memory, StackTrace trace) {
        int kind = getKind(rule);
        long returnSlot = (kind == FROM_SP || kind == VERIFIED_SP ? sp : fp) + getReturnAddressOffset(rule);
        if (kind == VERIFIED_SP && returnSlot != fp + Long.BYTES) {
            rule = withKind(rule, FROM_SP);
            cache.put(key, rule);
            return null;
        } else if (kind != GENERAL && kind != NO_TABLES && returnSlot >= sp && !memory.hasWord(returnSlot)) {
            return UNREADABLE_MEMORY;
        } else if (kind != GENERAL && kind != NO_TABLES && returnSlot >= sp && trace.size == trace.addresses.length) {
            return memory.word(returnSlot) == 0 ? ROOT_REACHED : DEPTH_LIMIT;
        }
        return walkSlowPath(initialRegisters, memory, trace);
    }

    private @Nullable WalkEnd walkSlowPath(Registers initialRegisters, Memory memory, StackTrace trace) {
        do {
            WalkEnd end = general.addCaller(initialRegisters, memory, trace);
            if (end != null) {
                return end;
            } else if (trace.isGuessed(trace.size - 1)) {
                withoutTables++;
            } else {
                byGeneralRules++;
            }
        } while (!general.frame().has(stackPointerNumber));
        resume(general.frame(), general.isInterrupted());
        return null;
    }
}
