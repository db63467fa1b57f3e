package org.dvalin.analysis;

import java.util.Objects;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.model.Architecture;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.Location;
import org.jspecify.annotations.Nullable;

/**
 * Checks the variable locations of one of GraalVM's methods against its instructions. It looks at one range at a
 * time and shares no data flow with {@link LocationRepair}, so that it can judge that too. For one thread; reuse it.
 */
public final class LocationChecker {
    /** The result of {@link #findContradiction} for a range that the code does not contradict. */
    public static final int NONE = -1;

    /** Every variable is at least this large, once it is in a stack slot. */
    private static final int MIN_SLOT_SIZE = Integer.BYTES;

    private final FrameRepair repair;
    private final ControlFlow flow;
    private final Abi abi;
    private final Operations operations;
    private @Nullable FrameDescription frame;

    public LocationChecker(Architecture architecture) {
        repair = new FrameRepair(architecture);
        flow = repair.flow();
        abi = repair.code().instructions().abi();
        operations = new Operations(repair.code().instructions(), flow);
    }

    /**
     * Decodes a method.
     *
     * @param bytes its machine code
     * @return whether its control flow and frame are fully known; if not, no other method may be called
     */
    public boolean load(byte[] bytes) {
        frame = repair.repair(bytes, bytes.length, null);
        if (frame == null || !flow.complete || flow.hasUnknownJump) {
            return false;
        }
        operations.decode(frame, target -> Callee.RUNTIME);
        return true;
    }

    /**
     * Makes a stack slot relative to the CFA.
     *
     * @param location any location
     * @param offset the instruction at which it holds
     * @return the slot, or {@code location} itself if that is not relative to the stack pointer
     */
    public Location normalize(Location location, int offset) {
        return location instanceof Location.InMemory slot
                        && isOnStack(slot)
                        && getHeight(offset) != FrameState.UNKNOWN_HEIGHT
                ? Location.frame(slot.offset() - getHeight(offset))
                : location;
    }

    /**
     * Finds an instruction that invalidates a location although its range continues. That is one that moves the stack
     * pointer under a slot, or that computes a value into the location which no infopoint goes on to record.
     *
     * @param start the first offset of the range
     * @param end the first offset past it
     * @param location where the range has its variable
     * @return the offset of that instruction, or {@link #NONE}
     */
    public int findContradiction(int start, int end, Location location) {
        int storage = toStorage(normalize(location, start));
        int last = operations.indexes[end] - 1;
        boolean movesWithStack = location instanceof Location.InMemory slot && isOnStack(slot);
        int unrecorded = NONE;
        for (int index = operations.indexes[start]; storage != Storage.NONE && index <= last; index++) {
            int offset = operations.offsets[index];
            int kind = flow.kinds[offset];
            if (movesWithStack
                    && kind == ControlFlow.STACK
                    && index < last
                    && getHeight(operations.offsets[index + 1]) != getHeight(offset)) {
                return offset;
            }
            if (index < last && computes(index, storage)) {
                if (unrecorded != NONE || !reachesInfopoint(index + 1)) {
                    return unrecorded != NONE ? unrecorded : offset;
                }
                unrecorded = offset;
            } else if (kind != ControlFlow.PLAIN) {
                unrecorded = NONE;
            }
        }
        return NONE;
    }

    /**
     * Tells infopoints from other positions.
     *
     * @param offset the start of a row or range
     * @return whether a call or a marker starts there
     */
    public boolean isCallOrMarker(int offset) {
        return flow.kinds[offset] == ControlFlow.CALL || flow.kinds[offset] == ControlFlow.MARKER_NOP;
    }

    /**
     * Finds how far a recorded location certainly holds: through a call, or through straight-line code that leaves it
     * alone, up to an infopoint that records it again.
     *
     * @param offset the instruction at which it is recorded
     * @param nextRecord the next offset at which the same location is recorded, or {@link #NONE}
     * @param location the {@linkplain #normalize normalized} location
     * @return the end of that code; {@code offset} if no instruction starts there
     */
    public int findCertainEnd(int offset, int nextRecord, Location location) {
        if (flow.kinds[offset] == 0) {
            return offset;
        }
        int first = operations.indexes[offset];
        if (flow.kinds[offset] == ControlFlow.CALL) {
            return operations.getCallEnd(first);
        }
        int storage = toStorage(location);
        for (int index = first; nextRecord != NONE && operations.offsets[index] < nextRecord; index++) {
            boolean plain = index == first
                    ? (flow.kinds[offset] & ControlFlow.ENDS_BLOCK) == 0
                    : flow.kinds[operations.offsets[index]] == ControlFlow.PLAIN;
            if (!plain || flow.targets.get(operations.offsets[index + 1]) || writes(index, storage, Long.BYTES)) {
                return offset + 1;
            }
        }
        return Math.max(offset + 1, nextRecord);
    }

    private boolean writes(int index, int storage, int size) {
        return operations.kinds[index] == Operations.WRITE && operations.overwrites(index, storage, size);
    }

    /** A copy may write the value that is already there, and releasing the frame writes nothing. */
    private boolean computes(int index, int storage) {
        return writes(index, storage, MIN_SLOT_SIZE)
                && operations.copySizes[index] == 0
                && flow.kinds[operations.offsets[index]] != ControlFlow.STACK;
    }

    /** Whether straight-line code leads to a call, a marker, or a check whose failure leads straight to a call. */
    private boolean reachesInfopoint(int first) {
        int offset = operations.offsets[skipPlain(first)];
        if (flow.kinds[offset] == ControlFlow.BRANCH) {
            long target = operations.findBranchTarget(offset);
            return target >= 0
                    && target < flow.size
                    && isCallOrMarker(operations.offsets[skipPlain(operations.indexes[(int) target])]);
        }
        return isCallOrMarker(offset);
    }

    private int skipPlain(int first) {
        int index = first;
        int end = Math.min(operations.count, first + DerivedRecords.MAX_DISTANCE);
        while (index < end && flow.kinds[operations.offsets[index]] == ControlFlow.PLAIN) {
            index++;
        }
        return index;
    }

    private int toStorage(Location location) {
        if (location instanceof Location.InRegister in) {
            return abi.registers().indexOf(in.register());
        }
        return location instanceof Location.InFrame slot ? Storage.ofSlot(slot.offset()) : Storage.NONE;
    }

    private boolean isOnStack(Location.InMemory slot) {
        return slot.register() == abi.architecture().stackPointer();
    }

    private int getHeight(int offset) {
        return Objects.requireNonNull(frame).getStateAt(offset).height();
    }
}
