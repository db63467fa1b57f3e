package org.dvalin.inspect.verify;

import static org.dvalin.reader.dwarf.UnitStacks.NONE;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.dvalin.model.naming.ConstructorNames;
import org.dvalin.reader.dwarf.UnitStacks;
import org.dvalin.reader.names.FunctionName;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/**
 * What a debugger would show at each address of a unit, independent of its encoding. It ignores the form of linkage
 * names, how a call's code is divided among DIEs, and variables without a location.
 */
final class NormalizedUnit {
    static final NormalizedUnit EMPTY =
            new NormalizedUnit(UnitStacks.EMPTY, new byte[0], new long[0], new int[0], new String[0]);

    /** A live range is its start, end and location key. A parallel array holds its scope and variable. */
    static final int RANGE_SIZE = 3;

    private static final String KOTLIN_PARAMETER_CHECK = "kotlin.jvm.internal.Intrinsics::checkNotNullParameter";

    private final UnitStacks stacks;
    private final byte[] rowFlags;
    private final long[] ranges;
    private final int[] owners;
    private final String[] variables;
    private final long[] stackHashes;
    private final long[] variableKeys;
    /** The addresses at which the set of live variables changes, and the sum of their hashes from each address on. */
    private final long[] changeAddresses;

    private final long[] hashSums;
    private @Nullable PositionCorrections corrections;

    NormalizedUnit(UnitStacks stacks, byte[] rowFlags, long[] ranges, int[] owners, String[] variables) {
        this.stacks = stacks;
        this.rowFlags = rowFlags;
        this.ranges = ranges;
        this.owners = owners;
        this.variables = variables;
        stackHashes = hashStacks(stacks);
        long[] variableHashes = new long[variables.length];
        Arrays.setAll(variableHashes, index -> Hashes.of(variables[index]));
        variableKeys = new long[owners.length / 2];
        changeAddresses = new long[owners.length];
        hashSums = new long[owners.length];
        for (int range = 0; 2 * range < owners.length; range++) {
            variableKeys[range] = Hashes.mix(stackHashes[owners[2 * range]], variableHashes[owners[2 * range + 1]]);
            long hash = Hashes.mix(variableKeys[range], ranges[RANGE_SIZE * range + 2]);
            changeAddresses[2 * range] = ranges[RANGE_SIZE * range];
            changeAddresses[2 * range + 1] = ranges[RANGE_SIZE * range + 1];
            hashSums[2 * range] = hash;
            hashSums[2 * range + 1] = -hash;
        }
        LongArrays.quickSort(changeAddresses, hashSums);
        for (int i = 1; i < hashSums.length; i++) {
            hashSums[i] += hashSums[i - 1];
        }
    }

    VariableRanges indexRanges() {
        return new VariableRanges(stacks, ranges, owners, variableKeys, variables);
    }

    private static long[] hashStacks(UnitStacks stacks) {
        UnitStacks.SourcePositions calls = stacks.calls();
        IdentityHashMap<@Nullable String, Long> files = new IdentityHashMap<>();
        IdentityHashMap<FunctionName, Long> functions = new IdentityHashMap<>();
        long[] hashes = new long[calls.count()];
        for (int scope = 0; scope < hashes.length; scope++) {
            long hash = Hashes.mix(
                    0, functions.computeIfAbsent(stacks.function(scope), name -> Hashes.of(getCanonicalName(name))));
            if (calls.scope(scope) != NONE) {
                long file = calls.line(scope) == 0 ? 0 : files.computeIfAbsent(calls.file(scope), Hashes::of);
                // GraalVM has this call on the last line of its Kotlin caller, and a rewrite moves it to the first.
                int line = stacks.function(scope).qualified().equals(KOTLIN_PARAMETER_CHECK) ? 0 : calls.line(scope);
                hash = Hashes.mix(Hashes.mix(Hashes.mix(hash, file), line), hashes[calls.scope(scope)]);
            }
            hashes[scope] = hash;
        }
        return hashes;
    }

    /** The linkage name of {@code a.B$1}'s constructor may call it {@code B$1}, {@code 1} or {@code _1}. */
    private static String getCanonicalName(FunctionName function) {
        String owner = function.owner();
        String name = function.qualified();
        boolean isConstructor = !owner.isEmpty()
                && name.startsWith(owner + "::")
                && ConstructorNames.matches(owner, name.substring(owner.length() + 2));
        return isConstructor ? owner + "::" + owner.substring(owner.lastIndexOf('.') + 1) : name;
    }

    /** Identifies a line of {@code scope} within its inline stack. */
    long hashPosition(int scope, @Nullable String file, int line) {
        return Hashes.mix(scope == NONE ? 0 : stackHashes[scope], (long) Objects.hashCode(file) << Integer.SIZE | line);
    }

    AddressCursor openCursor(long address) {
        return new AddressCursor(address);
    }

    /** Iterates over addresses in ascending order. */
    final class AddressCursor {
        private final UnitStacks.SourcePositions rows = stacks.rows();
        private int row;
        private int change;

        private AddressCursor(long address) {
            row = stacks.findRow(address);
            change = BinarySearch.findFloorIndex(changeAddresses, address);
        }

        /** Moves to an address, and returns the next at which anything changes. */
        long advance(long address) {
            while (row + 1 < rows.count() && stacks.address(row + 1) <= address) {
                row++;
            }
            while (change + 1 < changeAddresses.length && changeAddresses[change + 1] <= address) {
                change++;
            }
            return Math.min(
                    row + 1 < rows.count() ? stacks.address(row + 1) : Long.MAX_VALUE,
                    change + 1 < changeAddresses.length ? changeAddresses[change + 1] : Long.MAX_VALUE);
        }

        private int scope() {
            return row == NONE ? NONE : rows.scope(row);
        }

        long stackHash() {
            return scope() == NONE ? 0 : stackHashes[scope()];
        }

        int line() {
            return row == NONE ? 0 : rows.line(row);
        }

        @Nullable
        String file() {
            return row == NONE ? null : rows.file(row);
        }

        /** Whether a line table row at {@code address}, the current address, has a {@code LineTable} flag. */
        boolean hasFlag(long address, int flag) {
            return row != NONE && (rowFlags[row] & flag) != 0 && stacks.address(row) == address;
        }

        /** Identifies the source line within its inline stack. */
        long hashStackAndLine() {
            return hashPosition(scope(), file(), line());
        }

        int getRow() {
            return row;
        }

        long getRowStart() {
            return row == NONE ? Long.MIN_VALUE : stacks.address(row);
        }

        long getRowEnd() {
            return row + 1 < rows.count() ? stacks.address(row + 1) : Long.MAX_VALUE;
        }

        /** The corrections that may be made to this unit, if it is GraalVM's. */
        PositionCorrections getCorrections() {
            if (corrections == null) {
                corrections = new PositionCorrections(NormalizedUnit.this, stacks);
            }
            return corrections;
        }

        long variablesHash() {
            return change < 0 ? 0 : hashSums[change];
        }

        String formatPosition() {
            return line() == 0 ? "no line" : file() + ":" + line();
        }

        /** Describes the frames, outermost first. */
        List<String> formatStack() {
            List<String> frames = new ArrayList<>();
            UnitStacks.SourcePositions calls = stacks.calls();
            for (int scope = scope(); scope != NONE; scope = calls.scope(scope)) {
                String call =
                        calls.scope(scope) == NONE ? "" : " inlined at " + calls.file(scope) + ":" + calls.line(scope);
                frames.add(0, getCanonicalName(stacks.function(scope)) + call);
            }
            return frames;
        }

        /** Describes the variables that are live at {@code address}. */
        List<String> formatVariables(long address) {
            List<String> live = new ArrayList<>();
            for (int range = 0; 2 * range < owners.length; range++) {
                if (ranges[RANGE_SIZE * range] <= address && address < ranges[RANGE_SIZE * range + 1]) {
                    live.add(variables[owners[2 * range + 1]] + " of "
                            + getCanonicalName(stacks.function(owners[2 * range])) + " "
                            + LocationNormalizer.describe(ranges[RANGE_SIZE * range + 2]));
                }
            }
            return live;
        }
    }
}
