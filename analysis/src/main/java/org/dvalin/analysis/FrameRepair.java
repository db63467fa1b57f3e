package org.dvalin.analysis;

import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.dvalin.analysis.machine.FrameStateFactory;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.analysis.machine.StackState;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Register;
import org.dvalin.model.RegisterRule;
import org.jspecify.annotations.Nullable;

/**
 * Derives the unwind info of a GraalVM method from its machine code. Reusable, but not thread-safe.
 *
 * <pre>{@code
 * Frame exact = repair.repair(bytes, size, frameFromTheCompiler);
 * }</pre>
 *
 * <p>A register that the method does not preserve is marked as undefined, except for the heap base and the thread
 * register.
 */
public final class FrameRepair {
    /** The {@link #firstWrongOffset} of a frame that the code does not contradict. */
    public static final int NONE = -1;

    private final Architecture architecture;
    private final Disassembler code;
    private final ControlFlow flow = new ControlFlow();
    private final FlowTracer tracer;
    private final BasicBlocks blocks = new BasicBlocks(flow);
    private final StackFlow stack;
    private final FrameStateFactory states;
    private final FrameDescription.Collector derived = new FrameDescription.Collector();
    private final ObjIntConsumer<StackState> stateListener = this::recordState;

    private @Nullable FrameDescription inputFrame;
    private boolean outermost;
    private boolean proven;
    private int firstWrongOffset;
    private @Nullable StackState current;
    /** The start offset of the current unproven range, or {@link #NONE}. */
    private int unprovenFrom;

    /** For code that follows the System V ABI or AAPCS64. */
    public FrameRepair(Architecture architecture) {
        this(InstructionSets.create(architecture, false));
    }

    FrameRepair(InstructionSet instructions) {
        architecture = instructions.abi().architecture();
        code = new Disassembler(instructions);
        tracer = new FlowTracer(code, flow);
        stack = new StackFlow(instructions, flow, blocks);
        states = new FrameStateFactory(instructions.abi());
    }

    /**
     * Returns the frame of the method in the first {@code size} bytes. Where the analysis is inconclusive, the rules of
     * {@code inputFrame} apply; if that is null, so is the result.
     */
    public @Nullable FrameDescription repair(byte[] bytes, int size, @Nullable FrameDescription inputFrame) {
        this.inputFrame = inputFrame;
        firstWrongOffset = NONE;
        code.load(bytes, size);
        tracer.trace();
        outermost = inputFrame != null
                && inputFrame.state(0).registers().get(architecture.returnAddress()) == RegisterRule.Simple.LOST;
        derived.clear();
        proven = flow.wellFormed;
        boolean mayBeStandard = proven && !outermost && flow.complete && !flow.hasUnknownJump;
        if (!mayBeStandard || !code.instructions().collectStandardFrame(flow, derived)) {
            collectStates();
        }
        if (inputFrame == null) {
            return proven ? derived.build(size) : null;
        }
        FrameDescription frame = derived.build(size);
        firstWrongOffset = findFirstDifference(inputFrame, frame);
        return frame;
    }

    /** Whether the frame of the most recent method was derived at every instruction. */
    public boolean isProven() {
        return proven;
    }

    /** The first offset in the most recent method at which the input frame yields a wrong caller, or {@link #NONE}. */
    public int firstWrongOffset() {
        return firstWrongOffset;
    }

    ControlFlow flow() {
        return flow;
    }

    Disassembler code() {
        return code;
    }

    private void collectStates() {
        if (proven) {
            blocks.build();
            proven = stack.solve();
        }
        derived.clear();
        current = null;
        unprovenFrom = NONE;
        if (!proven) {
            recordState(null, 0);
            copyInputRules(flow.size);
            return;
        }
        int end = 0;
        for (int block = 0; block < blocks.count(); block++) {
            if (!flow.complete && end < blocks.start(block)) {
                recordState(null, end);
                end = blocks.start(block);
            }
            // Padding has the state of the code that follows it.
            StackState entry = stack.entryState(block);
            recordState(entry, end);
            if (entry != null) {
                stack.transferBlock(block, entry, stateListener);
            }
            end = blocks.end(block);
        }
        if (!flow.complete) {
            recordState(null, end);
        }
        copyInputRules(flow.size);
    }

    private void recordState(@Nullable StackState state, int offset) {
        if (state == current && state != null) {
            return;
        }
        current = state;
        FrameState frameState = state == null ? null : states.of(state, stack.getPreservedRegisters(), outermost);
        if (frameState == null && state != null && flow.kinds[offset] == ControlFlow.RETURN) {
            frameState = states.createAllUndefined(outermost);
            current = null;
        }
        if (frameState != null) {
            copyInputRules(offset);
            derived.add(offset, frameState);
        } else if (unprovenFrom == NONE) {
            unprovenFrom = offset;
        }
    }

    /** Ends an unproven range, and copies the input frame's rules for it. */
    private void copyInputRules(int end) {
        if (unprovenFrom != NONE && unprovenFrom < end) {
            proven = false;
            for (int i = 0; inputFrame != null && i < inputFrame.count() && inputFrame.offset(i) < end; i++) {
                derived.add(Math.max(unprovenFrom, inputFrame.offset(i)), withLostRegisters(inputFrame.state(i)));
            }
        }
        unprovenFrom = NONE;
    }

    /** GraalVM describes only the return address, which does not imply that the other registers are preserved. */
    private FrameState withLostRegisters(FrameState state) {
        FrameState lost = states.createAllUndefined(outermost);
        boolean describesOnlyFrameRecord = architecture == Architecture.AARCH64
                ? Set.of(architecture.framePointer(), architecture.returnAddress())
                        .containsAll(state.registers().keySet())
                : state.hasSameRules(FrameState.atEntry(architecture));
        if (!state.isStackBased() || !describesOnlyFrameRecord) {
            return state;
        }
        for (Map.Entry<Register, RegisterRule> rule : state.registers().entrySet()) {
            lost = lost.with(rule.getKey(), rule.getValue());
        }
        return lost.withHeight(state.offset());
    }

    /** States with different CFA base registers are not compared. */
    private int findFirstDifference(FrameDescription input, FrameDescription exact) {
        for (int i = 0, j = 0, offset = 0; offset < flow.size; ) {
            int inputEnd = i + 1 < input.count() ? input.offset(i + 1) : flow.size;
            int exactEnd = j + 1 < exact.count() ? exact.offset(j + 1) : flow.size;
            int end = Math.min(inputEnd, exactEnd);
            FrameState state = input.state(i);
            FrameState exactState = exact.state(j);
            boolean differs = state.base() == exactState.base() && state.slot() == exactState.slot()
                    ? state.offset() != exactState.offset()
                    : state.isStackBased();
            if (differs && flow.findInstructionFrom(offset) < end) {
                return flow.findInstructionFrom(offset);
            }
            if (exactState.registers().get(architecture.returnAddress()) instanceof RegisterRule.Saved
                    && !state.registers().containsKey(architecture.returnAddress())
                    && (flow.collectKinds(offset, end) & ControlFlow.CALL) != 0) {
                // The input leaves the return address in the link register, which a call overwrites.
                return flow.findInstructionFrom(offset);
            }
            i += end == inputEnd ? 1 : 0;
            j += end == exactEnd ? 1 : 0;
            offset = end;
        }
        return NONE;
    }
}
