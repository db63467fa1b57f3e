package org.dvalin.unwind.capture;

import static org.dvalin.formats.capture.Perf.*;
import static org.dvalin.model.X64Register.*;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.dvalin.model.X64Register;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.DwarfWalker;
import org.dvalin.unwind.RegisterSet;
import org.dvalin.unwind.StackCopy;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.capture.Capture.WalkResult;
import org.dvalin.unwind.capture.PerfRecording.Sample;
import org.dvalin.unwind.capture.PerfRecording.SampleLocation;
import org.jspecify.annotations.Nullable;

/** Converts the samples of a recording to stacks. Not thread-safe. */
final class SampleWalker {
    /** A record's size has 16 bits. */
    private static final int MAX_RECORD_SIZE = 1 << 16;

    private static final int MAX_CACHED_PROCESSES = 64;

    /** The registers in the order of {@code perf_event_x86_regs}, which has eight others between the two halves. */
    private static final List<X64Register> X86_64_ORDER =
            List.of(RAX, RBX, RCX, RDX, RSI, RDI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15);

    private static final int PERF_REG_X86_IP = 8;
    private static final int PERF_REG_X86_R8 = 16;
    private static final int PERF_REG_ARM64_PC = 32;

    private final PerfHeader header;
    private final Architecture architecture;
    private final Map<Long, ByteSource> deferredCallChains;
    private final Consumer<String> warnings;
    private final StackTrace kernel = new StackTrace(MAX_RECORD_SIZE / Long.BYTES);
    private final StackTrace user = new StackTrace(MAX_RECORD_SIZE / Long.BYTES + 1);
    private final RegisterSet registers = new RegisterSet();
    private final StackCopy stack = new StackCopy();
    private final byte[] stackBytes = new byte[MAX_RECORD_SIZE];
    /** Samples of several processes are interleaved, and a single walker would clear its cache at each switch. */
    private final Map<AddressSpace, DwarfWalker> walkers = new LinkedHashMap<>(16, 0.75f, true);

    private @Nullable Cursor cursor;
    private boolean inKernel;
    private boolean inUser;

    SampleWalker(
            PerfHeader header,
            Architecture architecture,
            Map<Long, ByteSource> deferredCallChains,
            Consumer<String> warnings) {
        this.deferredCallChains = deferredCallChains;
        this.header = header;
        this.architecture = architecture;
        this.warnings = warnings;
    }

    WalkResult walk(Sample sample) {
        SampleLocation location = sample.location();
        PerfEvent event = header.getEvent(location.event());
        if (cursor == null || cursor.source() != location.source()) {
            cursor = location.source().cursor();
        }
        Cursor in = cursor.limit(location.end()).seek(location.start());
        event.skipToCallChain(in);
        inKernel = inUser = false;
        if (event.has(PERF_SAMPLE_CALLCHAIN)) {
            Long cookie = readCallChain(in, 0, sample.space());
            if (cookie != null) {
                readDeferredCallChain(cookie, sample);
            }
        } else {
            warnings.accept(location.source() + ": recorded without --call-graph, so its samples have no callers");
        }
        if (!inKernel && !inUser) {
            addFrame(location.mode() == PERF_RECORD_MISC_USER, location.ip());
        }
        event.skipToRegisters(in);
        WalkEnd end;
        if (event.has(PERF_SAMPLE_REGS_USER) && readRegisters(in, event.userRegisters()) && readStack(in, event)) {
            end = getWalker(sample.space()).walk(sample.space(), registers, stack, user);
            inUser = true;
        } else if (inUser) {
            end = DwarfWalker.isOutermost(sample.space(), user.codeAddress(user.size() - 1))
                    ? WalkEnd.ROOT_REACHED
                    : WalkEnd.NO_INFORMATION;
        } else {
            // A kernel thread has no user frames.
            boolean isKernelThread = sample.space() == AddressSpace.EMPTY && event.has(PERF_SAMPLE_CALLCHAIN);
            end = isKernelThread ? WalkEnd.ROOT_REACHED : WalkEnd.NO_INFORMATION;
        }
        return new WalkResult(
                sample.threadId(),
                sample.threadName(),
                header.getEventName(location.event()),
                sample.time(),
                sample.space(),
                inKernel ? kernel : null,
                inUser ? user : null,
                end);
    }

    private void readDeferredCallChain(long cookie, Sample sample) {
        ByteSource chain = deferredCallChains.get(cookie);
        if (chain == null) {
            warnings.accept(sample.location().source() + ": the deferred user call chains of some samples are missing");
        } else {
            readCallChain(chain.cursor(), PERF_CONTEXT_USER, sample.space());
        }
    }

    /**
     * The kernel does not validate frame pointers, so its chain is truncated at the first address that is not code.
     *
     * @return the cookie of the record that has the user frames, if they were deferred
     */
    private @Nullable Long readCallChain(Cursor in, long initialContext, AddressSpace space) {
        long context = initialContext;
        Long cookie = null;
        for (int remaining = in.requireCount(in.u64(), Long.BYTES); remaining > 0; remaining--) {
            long address = in.u64();
            if (context == PERF_CONTEXT_USER_DEFERRED) {
                cookie = address;
                context = 0;
            } else if (Long.compareUnsigned(address, PERF_CONTEXT_MAX) >= 0) {
                context = address;
            } else if (context == PERF_CONTEXT_USER && inUser && space.moduleAt(address - 1) == null) {
                context = 0;
            } else if (context == PERF_CONTEXT_USER || context == PERF_CONTEXT_KERNEL) {
                addFrame(context == PERF_CONTEXT_USER, address);
            }
        }
        return cookie;
    }

    private void addFrame(boolean toUser, long address) {
        StackTrace trace = toUser ? user : kernel;
        if (toUser ? inUser : inKernel) {
            trace.add(address);
        } else {
            trace.start(address);
        }
        inUser |= toUser;
        inKernel |= !toUser;
    }

    /** Returns whether the sample has the registers of a 64-bit program. */
    private boolean readRegisters(Cursor in, long mask) {
        int pcBit = architecture == Architecture.X86_64 ? PERF_REG_X86_IP : PERF_REG_ARM64_PC;
        if (in.u64() != PERF_SAMPLE_REGS_ABI_64 || (mask >> pcBit & 1) == 0) {
            return false;
        }
        long start = in.position();
        registers.reset(in.skip(8L * Long.bitCount(mask & (1L << pcBit) - 1)).u64());
        in.seek(start);
        for (long remaining = mask; remaining != 0; remaining &= remaining - 1) {
            int number = toDwarfNumber(Long.numberOfTrailingZeros(remaining));
            long value = in.u64();
            if (number >= 0) {
                registers.set(number, value);
            }
        }
        return true;
    }

    private int toDwarfNumber(int bit) {
        if (architecture == Architecture.AARCH64) {
            return bit < PERF_REG_ARM64_PC ? bit : -1;
        }
        int index = bit < PERF_REG_X86_IP ? bit : bit >= PERF_REG_X86_R8 ? bit - 8 : -1;
        return index >= 0 && index < X86_64_ORDER.size()
                ? X86_64_ORDER.get(index).number()
                : -1;
    }

    /** Returns whether the sample has a stack copy, which may be empty. */
    private boolean readStack(Cursor in, PerfEvent event) {
        int stackPointer = architecture.stackPointer().number();
        if (!event.has(PERF_SAMPLE_STACK_USER) || !registers.has(stackPointer)) {
            return false;
        }
        int capacity = in.requireCount(in.u64(), 1);
        long start = in.position();
        int usedSize = capacity == 0
                ? 0
                : (int) Math.max(0, Math.min(capacity, in.skip(capacity).u64()));
        in.source().read(start, stackBytes, 0, usedSize);
        stack.wrap(registers.get(stackPointer), stackBytes, usedSize);
        return true;
    }

    private DwarfWalker getWalker(AddressSpace space) {
        DwarfWalker walker = walkers.get(space);
        if (walker == null) {
            walker = walkers.size() < MAX_CACHED_PROCESSES
                    ? new DwarfWalker(architecture)
                    : walkers.remove(walkers.keySet().iterator().next());
            walkers.put(space, Objects.requireNonNull(walker));
        }
        return walker;
    }
}
