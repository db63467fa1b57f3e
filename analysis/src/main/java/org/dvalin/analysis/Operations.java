package org.dvalin.analysis;

import java.util.Arrays;
import java.util.function.LongFunction;
import org.dvalin.analysis.machine.DataEffect;
import org.dvalin.analysis.machine.DecodedInstruction;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;

/** The instructions of one method in address order, as columns of their effects on {@link Storage}. */
final class Operations {
    /** No effect on registers or slots. */
    static final byte NONE = 0;
    /** Writes registers, a slot or both, and may be a copy. */
    static final byte WRITE = 1;

    static final byte CALL = 2;
    /** A call after which the next instruction is not executed. An exception handler often starts there. */
    static final byte NO_RETURN_CALL = 3;

    private final InstructionSet instructions;
    private final ControlFlow flow;
    private final DataEffect effect = new DataEffect();
    private final DecodedInstruction decoded = new DecodedInstruction();

    int count;
    /** Ends with the size of the method. */
    int[] offsets = new int[0];

    byte[] kinds = new byte[0];
    long[] writtenRegisters = new long[0];
    /** The storage from which {@code writeSizes} bytes are written. */
    int[] writtenSlots = new int[0];

    int[] writeSizes = new int[0];
    /** The slot from which a whole word is read, or {@link Storage#NONE}. */
    int[] readSlots = new int[0];

    boolean[] writesHeap = new boolean[0];
    byte[] copySizes = new byte[0];
    /** For a copy, its source. For a call, its end. */
    int[] sources = new int[0];

    int[] destinations = new int[0];
    /** Defined for calls only. */
    Callee[] callees = new Callee[0];
    /** By offset: the index of the first instruction at or after it. */
    int[] indexes = new int[0];

    /** Whether any instruction takes the address of a slot. */
    boolean exposesFrame;
    /** The {@linkplain Storage#getWordBit words} of the frame that any instruction reads. */
    long readWords;

    Operations(InstructionSet instructions, ControlFlow flow) {
        this.instructions = instructions;
        this.flow = flow;
    }

    /** Decodes the method that was traced last. {@code classifier} classifies a call by the offset of its target. */
    void decode(FrameDescription frame, LongFunction<Callee> classifier) {
        if (indexes.length <= flow.size) {
            indexes = new int[flow.kinds.length];
        }
        byte[] flowKinds = flow.kinds;
        count = 0;
        exposesFrame = false;
        readWords = 0;
        for (int state = 0, offset = 0; state < frame.count(); state++) {
            int height = frame.state(state).height();
            int end = state + 1 < frame.count() ? frame.offset(state + 1) : flow.size;
            for (; offset < end; offset++) {
                indexes[offset] = count;
                if (flowKinds[offset] != 0) {
                    add(offset, flowKinds[offset], height);
                }
            }
        }
        indexes[flow.size] = count;
        offsets[count] = flow.size;
        for (int index = 0; index < count; index++) {
            if (kinds[index] == CALL) {
                classifyCall(index, classifier);
            } else if (flowKinds[offsets[index]] == ControlFlow.STACK && index + 1 < count) {
                discardSlotsBelowStack(index, frame);
            }
        }
    }

    private void add(int offset, byte kind, int height) {
        if (count + 1 >= offsets.length) {
            grow(2 * count + 256);
        }
        int index = count++;
        offsets[index] = offset;
        kinds[index] = kind == ControlFlow.CALL ? CALL : NONE;
        readSlots[index] = Storage.NONE;
        writeSizes[index] = 0;
        writesHeap[index] = false;
        if (kind == ControlFlow.CALL || kind == ControlFlow.MARKER_NOP || kind == ControlFlow.RETURN) {
            return;
        }
        instructions.decodeDataEffect(offset, effect);
        writesHeap[index] = effect.writesHeap;
        // A frame pointer is set from the stack pointer, but the compiler addresses no slot through it.
        exposesFrame |= effect.takesFrameAddress && offset >= instructions.findFrameSetupEnd();
        int slot = effect.stackReadSize + effect.stackWriteSize == 0 || height == FrameState.UNKNOWN_HEIGHT
                ? Storage.NONE
                : Storage.ofSlot((long) effect.stackOffset - height);
        readWords |= effect.stackReadSize != 0 ? Storage.getWordBit(slot) : 0;
        readSlots[index] = effect.stackReadSize == Long.BYTES ? slot : Storage.NONE;
        if (effect.writtenRegisters != 0 || effect.stackWriteSize != 0) {
            kinds[index] = WRITE;
            writtenRegisters[index] = effect.writtenRegisters;
            boolean unknownSlot = effect.stackWriteSize != 0 && slot == Storage.NONE;
            writtenSlots[index] = unknownSlot ? Storage.FIRST_SLOT : slot;
            writeSizes[index] = unknownSlot ? Storage.SLOT_COUNT : effect.stackWriteSize;
            sources[index] = effect.source == DataEffect.STACK ? slot : effect.source;
            destinations[index] = effect.destination == DataEffect.STACK ? slot : effect.destination;
            copySizes[index] = (byte) (sources[index] == Storage.NONE || unknownSlot ? 0 : effect.copySize);
        }
    }

    private void classifyCall(int index, LongFunction<Callee> classifier) {
        instructions.decode(offsets[index], offsets[index], decoded);
        sources[index] = offsets[index] + decoded.length;
        // The compiler calls its runtime directly.
        callees[index] =
                decoded.callTarget == DecodedInstruction.NO_TARGET ? Callee.JAVA : classifier.apply(decoded.callTarget);
        kinds[index] = callees[index].returns() ? CALL : NO_RETURN_CALL;
    }

    /** A signal handler may overwrite anything below the red zone. */
    private void discardSlotsBelowStack(int index, FrameDescription frame) {
        int after = frame.getStateAt(offsets[index + 1]).height();
        int lowest = Storage.ofSlot(-(long) after - instructions.abi().redZoneSize());
        if (kinds[index] == WRITE && after < frame.getStateAt(offsets[index]).height() && lowest != Storage.NONE) {
            int end = writeSizes[index] == 0 ? lowest : Math.max(lowest, writtenSlots[index] + writeSizes[index]);
            writtenSlots[index] = Storage.FIRST_SLOT;
            writeSizes[index] = end - Storage.FIRST_SLOT;
        }
    }

    /** Whether the {@link #WRITE} at {@code index} changes any of the first {@code size} bytes of {@code storage}. */
    boolean overwrites(int index, int storage, int size) {
        if (Storage.isSlot(storage)) {
            int distance = storage - writtenSlots[index];
            return writeSizes[index] != 0 && distance < writeSizes[index] && -distance < size;
        }
        return storage >= 0 && (writtenRegisters[index] >> storage & 1) != 0;
    }

    /** The target of the conditional branch at {@code offset}. It may be outside the method. */
    long findBranchTarget(int offset) {
        instructions.decode(offset, offset, decoded);
        return decoded.target;
    }

    /** The return address of the call at {@code index}. */
    int getCallEnd(int index) {
        return sources[index];
    }

    private void grow(int capacity) {
        offsets = Arrays.copyOf(offsets, capacity);
        kinds = Arrays.copyOf(kinds, capacity);
        writtenRegisters = Arrays.copyOf(writtenRegisters, capacity);
        writtenSlots = Arrays.copyOf(writtenSlots, capacity);
        writeSizes = Arrays.copyOf(writeSizes, capacity);
        readSlots = Arrays.copyOf(readSlots, capacity);
        writesHeap = Arrays.copyOf(writesHeap, capacity);
        copySizes = Arrays.copyOf(copySizes, capacity);
        callees = Arrays.copyOf(callees, capacity);
        sources = Arrays.copyOf(sources, capacity);
        destinations = Arrays.copyOf(destinations, capacity);
    }

    /** Whether the code before offset {@code end} is a call that does not return, with or without its padding. */
    boolean endsInNoReturnCall(int end) {
        int last = indexes[end] - 1;
        return kinds[last] == NO_RETURN_CALL || isUnreachablePadding(last);
    }

    /** Whether the instruction at {@code index} is the padding of a call that does not return. */
    boolean isUnreachablePadding(int index) {
        int offset = offsets[index];
        return index > 0
                && kinds[index - 1] == NO_RETURN_CALL
                && instructions.skipCallPadding(offset) > offset
                && !flow.targets.get(offset);
    }
}
