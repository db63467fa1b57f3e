package org.dvalin.analysis;

import java.util.Arrays;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.FrameState;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.model.Rows;
import org.dvalin.model.Scopes;
import org.dvalin.model.Type;
import org.dvalin.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * Recovers what GraalVM recorded from the ranges that it wrote. At an <em>infopoint</em>, which is a call or a marker,
 * the compiler records the location of each live variable. Its debug info extends that to the next position by address,
 * whatever the code does. So a location is a fact only where a position starts.
 *
 * <p>The positions inside an inlined call do not update the variables of its callers. An infopoint therefore applies
 * to the scopes from some inline depth on.
 */
final class RecordedLocations {
    static final int NONE = -1;
    /** In {@link #infopointDepths}: the instruction is no infopoint. */
    static final int NO_INFOPOINT = Integer.MAX_VALUE;

    /** Equal constants get one number only if they are within this many ranges of each other. */
    private static final int CONSTANT_SEARCH_LENGTH = 16;

    /** A variable of one scope. One that is stored both as an address and as an encoded reference has two. */
    static final class Tracked {
        int scope;
        int index;
        int depth;
        int size;
        /** Whether the garbage collector may have to update the value. */
        boolean reference;
        /** Whether the value is the same throughout the method. */
        boolean invariant;
        /** Whether another {@code Tracked} is the same variable. At most one of them may have a binding. */
        boolean hasTwoForms;

        @Nullable
        ReferenceEncoding encoding;
    }

    private final Abi abi;
    private final ControlFlow flow;
    private final Operations operations;
    private final int[] registerIndexes = new int[128];

    /** The markers that record a variable. With {@code -H:+SourceLevelDebug} each line has one. */
    int markerCount;
    /** The positions that come from source mappings. */
    int mappingCount;

    int variableCount;
    Tracked[] variables = new Tracked[0];

    /** By instruction: the lowest inline depth to which its infopoint applies. */
    int[] infopointDepths = new int[0];
    /** By instruction: the head of its list of records, or {@link #NONE}. */
    int[] firstRecords = new int[0];

    int count;
    int[] nextRecords = new int[0];
    int[] recordVariables = new int[0];
    int[] recordStorages = new int[0];
    /** By live range of the input: its variable. */
    int[] rangeVariables = new int[0];
    /** The {@linkplain Storage#getWordBit words} of the frame that no callee changes. */
    private long spillSlots;

    RecordedLocations(Abi abi, ControlFlow flow, Operations operations) {
        this.abi = abi;
        this.flow = flow;
        this.operations = operations;
        for (int index = 0; index < abi.registers().size(); index++) {
            registerIndexes[abi.registers().get(index).number()] = index;
        }
    }

    void read(CodeColumns code, FrameDescription frame, ScopeExtents extents) {
        if (firstRecords.length <= operations.count) {
            firstRecords = new int[operations.offsets.length];
            infopointDepths = new int[operations.offsets.length];
        }
        Arrays.fill(firstRecords, 0, operations.count, NONE);
        Arrays.fill(infopointDepths, 0, operations.count + 1, NO_INFOPOINT);
        count = variableCount = 0;
        markerCount = mappingCount = 0;
        spillSlots = operations.exposesFrame ? 0 : operations.readWords;
        findPositions(code, extents);
        LiveRanges ranges = code.liveRanges();
        if (rangeVariables.length < ranges.count()) {
            rangeVariables = new int[2 * ranges.count()];
        }
        for (int range = 0; range < ranges.count(); range++) {
            addRecords(code, range, frame, extents);
        }
        // The prologue's second range of arguments may start at alignment padding.
        for (int index = 2; index < operations.count; index++) {
            markerCount +=
                    firstRecords[index] != NONE && flow.kinds[operations.offsets[index]] == ControlFlow.MARKER_NOP
                            ? 1
                            : 0;
        }
    }

    /**
     * A position starts with each row, and wherever a variable appears, moves or disappears. GraalVM writes neither for
     * a position that repeats the line and locations of the one before it, but each call of a Java method has one.
     */
    private void findPositions(CodeColumns code, ScopeExtents extents) {
        Scopes scopes = code.scopes();
        Rows rows = code.rows();
        LiveRanges ranges = code.liveRanges();
        for (int range = 0; range < ranges.count(); range++) {
            int start = ranges.start(range);
            if (flow.kinds[start] != 0) {
                addInfopoint(start, scopes.depth(ranges.scope(range)));
            }
        }
        for (int row = 0, previous = Scopes.ROOT; row < rows.count(); previous = rows.scope(row++)) {
            int common = rows.scope(row);
            // Parents have lower indexes than their children.
            for (int other = previous; common != other; ) {
                if (common > other) {
                    common = scopes.parent(common);
                } else {
                    other = scopes.parent(other);
                }
            }
            boolean isInfopoint = addPosition(rows.offset(row), scopes.depth(common));
            mappingCount += !isInfopoint && operations.indexes[rows.offset(row)] > 1 ? 1 : 0;
            for (int index = operations.indexes[rows.offset(row)], end = operations.indexes[code.getRowEnd(row)];
                    index < end;
                    index++) {
                if (operations.kinds[index] >= Operations.CALL && operations.callees[index].isJava()) {
                    addPosition(operations.offsets[index], scopes.depth(rows.scope(row)));
                }
            }
        }
        for (int range = 0; range < ranges.count(); range++) {
            if (ranges.end(range) < extents.getEnd(ranges.scope(range))) {
                addPosition(ranges.end(range), scopes.depth(ranges.scope(range)));
            }
        }
    }

    /** Returns false for the position of a source mapping, which says nothing about variables. */
    private boolean addPosition(int offset, int depth) {
        int kind = flow.kinds[offset];
        boolean isInfopoint = kind == ControlFlow.CALL
                || kind == ControlFlow.MARKER_NOP
                || (kind != 0 && infopointDepths[operations.indexes[offset]] != NO_INFOPOINT);
        if (isInfopoint) {
            addInfopoint(offset, depth);
        }
        return isInfopoint;
    }

    private void addInfopoint(int offset, int depth) {
        int index = operations.indexes[offset];
        infopointDepths[index] = Math.min(infopointDepths[index], depth);
    }

    private void addRecords(CodeColumns code, int range, FrameDescription frame, ScopeExtents extents) {
        LiveRanges ranges = code.liveRanges();
        Location location = ranges.location(range);
        int number =
                trackVariable(code, range, location instanceof Location.Decoded decoded ? decoded.encoding() : null);
        rangeVariables[range] = number;
        Tracked variable = variables[number];
        Location stored = location instanceof Location.Decoded decoded ? decoded.stored() : location;
        // The builder writes null for a constant that is not in the image heap, which a receiver gives away.
        if (stored instanceof Location.Constant constant && constant.bits() == 0 && isReceiver(code, variable)) {
            return;
        }
        int storage = stored instanceof Location.InMemory ? Storage.NONE : findStorage(ranges, range, stored);
        int end = operations.indexes[Math.min(ranges.end(range), extents.getEnd(variable.scope))];
        for (int index = operations.indexes[Math.max(ranges.start(range), extents.getStart(variable.scope))];
                index < end;
                index++) {
            if (infopointDepths[index] <= variable.depth) {
                add(
                        index,
                        number,
                        stored instanceof Location.InMemory memory
                                ? findSlot(memory, frame.getStateAt(operations.offsets[index]))
                                : storage);
            }
        }
    }

    private int findStorage(LiveRanges ranges, int range, Location stored) {
        if (stored instanceof Location.InRegister in) {
            return registerIndexes[in.register().number()];
        } else if (stored instanceof Location.InFrame slot) {
            return Storage.ofSlot(slot.offset());
        }
        Register base = stored.register();
        if (base != null && !abi.isReserved(registerIndexes[base.number()])) {
            return Storage.NONE;
        }
        for (int record = count - 1; record >= Math.max(0, count - CONSTANT_SEARCH_LENGTH); record--) {
            int known = recordStorages[record];
            if (known < 0 && ranges.location(Storage.getConstantRange(known)).equals(stored)) {
                return known;
            }
        }
        return Storage.ofConstant(range);
    }

    private int findSlot(Location.InMemory memory, FrameState state) {
        boolean onStack = memory.register() == abi.architecture().stackPointer();
        return onStack && state.height() != FrameState.UNKNOWN_HEIGHT
                ? Storage.ofSlot(memory.offset() - state.height())
                : Storage.NONE;
    }

    /** The ranges are sorted by scope and variable. */
    private int trackVariable(CodeColumns code, int range, @Nullable ReferenceEncoding encoding) {
        int scope = code.liveRanges().scope(range);
        int index = code.liveRanges().variable(range);
        boolean hasSibling = false;
        for (int number = variableCount - 1;
                number >= 0 && variables[number].scope == scope && variables[number].index == index;
                number--) {
            if ((encoding == null) == (variables[number].encoding == null)) {
                return number;
            }
            hasSibling = true;
            variables[number].invariant = false;
            variables[number].hasTwoForms = true;
        }
        if (variableCount == variables.length) {
            variables = Arrays.copyOf(variables, 2 * variableCount + 64);
            for (int number = variableCount; number < variables.length; number++) {
                variables[number] = new Tracked();
            }
        }
        Type type = code.scopes().method(scope).variables().get(index).type();
        Tracked variable = variables[variableCount];
        variable.scope = scope;
        variable.index = index;
        variable.depth = code.scopes().depth(scope);
        variable.size = type instanceof Primitive primitive
                ? primitive.size()
                : encoding != null ? encoding.size() : Long.BYTES;
        variable.reference = !(type instanceof Primitive);
        variable.invariant = !hasSibling && scope == Scopes.ROOT && isReceiver(code, variable);
        variable.hasTwoForms = hasSibling;
        variable.encoding = encoding;
        return variableCount++;
    }

    private static boolean isReceiver(CodeColumns code, Tracked variable) {
        return code.scopes()
                        .method(variable.scope)
                        .variables()
                        .get(variable.index)
                        .kind()
                == Variable.Kind.RECEIVER;
    }

    void add(int instruction, int variable, int storage) {
        if (storage == Storage.NONE) {
            return;
        }
        if (count == nextRecords.length) {
            nextRecords = Arrays.copyOf(nextRecords, 2 * count + 256);
            recordVariables = Arrays.copyOf(recordVariables, nextRecords.length);
            recordStorages = Arrays.copyOf(recordStorages, nextRecords.length);
        }
        nextRecords[count] = firstRecords[instruction];
        recordVariables[count] = variable;
        recordStorages[count] = storage;
        firstRecords[instruction] = count++;
        spillSlots |= Storage.getWordBit(storage);
    }

    /** Whether a slot holds a recorded variable, or is read back in a frame whose address no callee has. */
    boolean isSpillSlot(int slot) {
        return (spillSlots & Storage.getWordBit(slot)) != 0;
    }

    /** Whether the infopoint of an instruction has any variable in {@code storage}. */
    boolean isRecorded(int instruction, int storage) {
        int record = firstRecords[instruction];
        while (record != NONE && recordStorages[record] != storage) {
            record = nextRecords[record];
        }
        return record != NONE;
    }
}
