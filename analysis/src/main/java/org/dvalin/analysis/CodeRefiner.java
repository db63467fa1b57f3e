package org.dvalin.analysis;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.ProgramBuilder;

/**
 * A pass for {@link ProgramBuilder#refineCode} that makes the debug info of GraalVM's methods agree with their
 * machine code. It makes frames and variable locations exact, marks prologue ends and statements, and merges the fragments of inlined calls.
 * Safe for many threads.
 *
 * <pre>{@code
 * program.refineCode(new CodeRefiner((code, into) -> read(code.address(), into, code.size())));
 * }</pre>
 */
public final class CodeRefiner implements Consumer<CodeColumns> {
    /** The source of the machine code. Call and data displacements need not be relocated yet. */
    @FunctionalInterface
    public interface MachineCode {
        /** Copies the bytes of {@code code} to the start of a large enough buffer; returns false if unavailable. */
        boolean read(CodeColumns code, byte[] buffer);

        /** The instruction set of the code. */
        default Architecture getArchitecture() {
            return Architecture.X86_64;
        }

        /** Called before the buffer is allocated, since the size of {@code code} may come from a corrupt file. */
        default boolean mayContain(CodeColumns code) {
            return true;
        }

        /**
         * Whether r13 or x26 is reserved for the code base, so that calls preserve it. Not called before refinement starts.
         */
        default boolean hasCodeBaseRegister() {
            return false;
        }

        /** Classifies the method at {@code address}, which is relative to the same base as {@link Address#offset}. */
        default Callee classifyCallee(long address) {
            return Callee.RUNTIME;
        }

        /** Classifies a call of the method at {@code address}, which is as for {@link #classifyCallee}. */
        default RuntimeCall classifyRuntimeCall(long address) {
            return RuntimeCall.NONE;
        }
    }

    /** Lets the decoder read a whole instruction without checking for the end of the array. */
    private static final int BUFFER_PADDING = 16;

    private final MachineCode machineCode;
    private final Queue<Workspace> idleWorkspaces = new ConcurrentLinkedQueue<>();
    private final AtomicInteger correctedCount = new AtomicInteger();
    private final AtomicInteger unprovenCount = new AtomicInteger();
    private final LocationStatistics locationStatistics = new LocationStatistics();
    private final AtomicLong mergedCount = new AtomicLong();

    private static final class Workspace {
        final FrameRepair repair;
        final SteppingRefiner stepping;
        final LocationRepair locations;
        byte[] bytes = {};

        Workspace(MachineCode machineCode) {
            repair = new FrameRepair(
                    InstructionSets.create(machineCode.getArchitecture(), machineCode.hasCodeBaseRegister()));
            locations = new LocationRepair(repair.code().instructions(), repair.flow());
            stepping = new SteppingRefiner(repair.code(), repair.flow(), locations);
        }
    }

    public CodeRefiner(MachineCode machineCode) {
        this.machineCode = machineCode;
    }

    @Override
    public void accept(CodeColumns code) {
        if (!machineCode.mayContain(code)) {
            unprovenCount.incrementAndGet();
            return;
        }
        Workspace polled = idleWorkspaces.poll();
        Workspace workspace = polled != null ? polled : new Workspace(machineCode);
        if (workspace.bytes.length - BUFFER_PADDING < code.size()) {
            workspace.bytes = new byte[Math.max(code.size(), 2 * workspace.bytes.length) + BUFFER_PADDING];
        }
        // The entry state of a split method's secondary range cannot be derived from its own bytes.
        if (code.partOf() == null && machineCode.read(code, workspace.bytes)) {
            refine(code, workspace);
        } else {
            unprovenCount.incrementAndGet();
        }
        idleWorkspaces.add(workspace);
    }

    private void refine(CodeColumns code, Workspace workspace) {
        FrameRepair repair = workspace.repair;
        code.setFrame(repair.repair(workspace.bytes, code.size(), code.frame()));
        if (repair.firstWrongOffset() != FrameRepair.NONE) {
            correctedCount.incrementAndGet();
        }
        if (!repair.isProven()) {
            unprovenCount.incrementAndGet();
        }
        workspace.locations.repair(code, machineCode, locationStatistics);
        mergedCount.addAndGet(workspace.stepping.refine(code, machineCode));
    }

    /** The number of scopes merged into another scope of the same inlined call. */
    public long mergedFragments() {
        return mergedCount.get();
    }

    /** What the repair of variable locations has found so far. */
    public LocationStatistics getLocationStatistics() {
        return locationStatistics;
    }

    /** The number of methods whose input frame yielded a wrong caller at some instruction. */
    public int correctedFrames() {
        return correctedCount.get();
    }

    /** The number of methods that retain the input frame at some instruction, where the analysis is inconclusive. */
    public int unprovenFrames() {
        return unprovenCount.get();
    }
}
