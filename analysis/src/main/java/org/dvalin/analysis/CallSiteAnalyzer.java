package org.dvalin.analysis;

import org.dvalin.analysis.machine.DecodedInstruction;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.RegisterRule;
import org.jspecify.annotations.Nullable;

/**
 * Checks a method's recorded call sites and frame size against its machine code, and derives its frame rules. For one
 * thread; reuse it.
 */
public final class CallSiteAnalyzer {
    /** The call offset of a return address that follows no call instruction. */
    public static final int NO_CALL = -1;

    /** The decoder may read this many bytes past the last instruction. */
    private static final int DECODER_PADDING = 16;

    private final Architecture architecture;
    private final FrameRepair repair;
    private final DecodedInstruction instruction = new DecodedInstruction();
    private byte[] buffer = {};

    /**
     * What the machine code proves.
     *
     * @param frame the unwind rules, which have no caller where neither the code nor the metadata proves one
     * @param isProven false if {@code frame} is null or has no caller at some instruction. It has none at all if the code
     *     contradicts the recorded size.
     * @param callOffsets for each return offset, the offset of the call instruction, or {@link #NO_CALL}
     * @param entrySize the size of the first instruction, or 0 if a branch may also lead to it
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Result(@Nullable FrameDescription frame, boolean isProven, int[] callOffsets, int entrySize) {}

    public CallSiteAnalyzer(Architecture architecture) {
        this.architecture = architecture;
        repair = new FrameRepair(architecture);
    }

    /** Returns the array into which the caller copies the {@code size} bytes of the next method. */
    public byte[] getBuffer(int size) {
        if (buffer.length - DECODER_PADDING < size) {
            buffer = new byte[size + DECODER_PADDING];
        }
        return buffer;
    }

    /**
     * Analyzes the method in {@link #getBuffer}.
     *
     * @param size the size of its code
     * @param frameSize the recorded size of its frame, including the return address
     * @param returnOffsets the recorded return addresses, each from 1 to {@code size}
     * @return the frame and the call instructions
     */
    public Result analyze(int size, int frameSize, int[] returnOffsets) {
        Result result = analyzeCode(size, frameSize, returnOffsets);
        for (int call : result.callOffsets()) {
            int height = call == NO_CALL || result.frame() == null
                    ? frameSize
                    : result.frame().getStateAt(call).height();
            if (height != frameSize && height != FrameState.UNKNOWN_HEIGHT) {
                return new Result(createFrameWithoutCaller(size), false, result.callOffsets(), result.entrySize());
            }
        }
        return result;
    }

    private Result analyzeCode(int size, int frameSize, int[] returnOffsets) {
        FrameDescription frame = repair.repair(buffer, size, null);
        boolean isProven = frame != null;
        if (!isProven) {
            frame = repair.repair(buffer, size, createRecordedFrame(size, frameSize, returnOffsets));
        }
        ControlFlow flow = repair.flow();
        int[] callOffsets = new int[returnOffsets.length];
        for (int i = 0; i < callOffsets.length; i++) {
            int call = flow.wellFormed ? flow.findInstructionBefore(returnOffsets[i]) : NO_CALL;
            boolean isCall = call != NO_CALL
                    && flow.kinds[call] == ControlFlow.CALL
                    && call + getCallLength(call) == returnOffsets[i];
            callOffsets[i] = isCall ? call : NO_CALL;
        }
        return new Result(
                frame,
                isProven,
                callOffsets,
                flow.wellFormed && !flow.targets.get(0) ? flow.findInstructionFrom(1) : 0);
    }

    /** Returns what is known without the code: the state at the entry, and the frame size around each return address. */
    private FrameDescription createRecordedFrame(int size, int frameSize, int[] returnOffsets) {
        FrameState entry = FrameState.atEntry(architecture);
        // On both architectures, the return address is the highest word of the frame.
        FrameState atCall = entry.withHeight(Math.max(frameSize, Long.BYTES))
                .with(architecture.returnAddress(), new RegisterRule.Saved(-Long.BYTES));
        FrameState unknown = atCall.with(architecture.returnAddress(), RegisterRule.Simple.LOST);
        int alignment = architecture == Architecture.AARCH64 ? Integer.BYTES : 1;
        FrameDescription.Collector frame = new FrameDescription.Collector();
        frame.add(0, entry);
        int end = alignment;
        frame.add(end, unknown);
        for (int returnOffset : returnOffsets) {
            frame.add(Math.max(end, returnOffset - 1 & -alignment), atCall);
            end = returnOffset + alignment & -alignment;
            frame.add(end, unknown);
        }
        return frame.build(size);
    }

    /** A deoptimization stub is entered by a return, so its code does not show where the return address is. */
    private @Nullable FrameDescription createFrameWithoutCaller(int size) {
        FrameDescription.Collector frame = new FrameDescription.Collector();
        frame.add(0, FrameState.atEntry(architecture).with(architecture.returnAddress(), RegisterRule.Simple.LOST));
        return repair.repair(buffer, size, frame.build(size));
    }

    private int getCallLength(int offset) {
        repair.code().instructions().decode(offset, offset, instruction);
        return instruction.length;
    }
}
