package org.dvalin.analysis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.Register;
import org.dvalin.model.Scopes;
import org.jspecify.annotations.Nullable;

/**
 * Gives an instruction that is assigned to the line of a later call the variables of that line. They are the ones that
 * GraalVM recorded at the call, traced back through the moves in between. What the instruction showed for its old line
 * may be outdated on the new one.
 */
final class StatementLocations {
    /** {@code oldRange} is the live range that had the instruction, or {@link Scopes#NONE}. */
    private record Edit(
            int offset,
            int scope,
            int variable,
            int oldRange,
            @Nullable Location location) {}

    /**
     * The way from an assigned instruction to its call: straight to {@code anchor}, and if that is a branch, on from its
     * target {@code blockStart}. For an anchor that is the call itself, all three are equal.
     */
    record Path(int anchor, int blockStart, int call) {}

    private final Abi abi;
    private final ControlFlow flow;
    private final Operations operations;
    private final DerivedRecords records;
    private final List<Edit> edits = new ArrayList<>();

    /** {@code repair} must have run on each method before {@link #plan} does. */
    StatementLocations(Abi abi, ControlFlow flow, LocationRepair repair) {
        this.abi = abi;
        this.flow = flow;
        operations = repair.operations;
        records = repair.derived;
    }

    /** Plans the variables of {@code innermost} and its callers at {@code offset}, before the rows are changed. */
    void plan(CodeColumns code, int offset, int innermost, Path path) {
        LiveRanges live = code.liveRanges();
        if (live.count() == 0 || code.frame() == null || flow.hasUnknownJump) {
            return;
        }
        int oldRow = code.rows().findIndex(offset);
        int newRow = code.rows().findIndex(path.call);
        for (int scope = innermost; scope != Scopes.NONE; scope = code.scopes().parent(scope)) {
            boolean keepsLine =
                    BindingTransfer.findLine(code, oldRow, scope) == BindingTransfer.findLine(code, newRow, scope);
            int range = live.findFirstRange(scope);
            while (range < live.count() && live.scope(range) == scope) {
                int variable = live.variable(range);
                Location old = code.findLocation(scope, variable, offset);
                Location traced = traceBack(code, scope, variable, offset, path);
                if (!Objects.equals(old, traced) && (old == null || !keepsLine)) {
                    int oldRange = old == null ? Scopes.NONE : code.findLiveRange(scope, variable, offset);
                    edits.add(new Edit(offset, scope, variable, oldRange, traced));
                }
                range = code.findLiveRange(scope, variable + 1, 0);
            }
        }
    }

    private @Nullable Location traceBack(CodeColumns code, int scope, int variable, int offset, Path path) {
        Location recorded = code.findLocation(scope, variable, path.call);
        Location stored = recorded instanceof Location.Decoded decoded ? decoded.stored() : recorded;
        int storage;
        if (stored instanceof Location.InRegister in) {
            storage = abi.registers().indexOf(in.register());
        } else if (stored instanceof Location.InFrame slot) {
            storage = Storage.ofSlot(slot.offset());
        } else {
            // Behind a branch, a constant may hold only because the branch was taken.
            boolean holds = path.anchor == path.call
                    || Objects.equals(recorded, code.findLocation(scope, variable, path.anchor));
            return holds ? recorded : null;
        }
        int size = code.scopes().method(scope).variables().get(variable).type() instanceof Primitive primitive
                ? primitive.size()
                : recorded instanceof Location.Decoded decoded
                        ? decoded.encoding().size()
                        : Long.BYTES;
        int[] indexes = operations.indexes;
        storage = records.traceBack(storage, size, indexes[path.blockStart], indexes[path.call]);
        storage = storage == Storage.NONE
                ? storage
                : records.traceBack(storage, size, indexes[offset], indexes[path.anchor]);
        if (storage == Storage.NONE) {
            return null;
        }
        Register register = Storage.isRegister(storage) ? abi.registers().get(storage) : null;
        Location traced =
                register != null ? Location.register(register) : Location.frame(Storage.getCfaOffset(storage));
        return recorded instanceof Location.Decoded decoded ? new Location.Decoded(traced, decoded.encoding()) : traced;
    }

    /** Carries out the plan. The caller then normalizes {@code code}. */
    void apply(CodeColumns code) {
        LiveRanges live = code.liveRanges();
        // By descending offset, so that the part of a range that a later edit cuts keeps its index.
        edits.sort(Comparator.comparingInt(Edit::offset).reversed());
        for (Edit edit : edits) {
            int end = flow.findInstructionFrom(edit.offset + 1);
            if (edit.oldRange != Scopes.NONE) {
                if (end < live.end(edit.oldRange)) {
                    live.add(edit.scope, edit.variable, end, live.end(edit.oldRange), live.location(edit.oldRange));
                }
                live.setEnd(edit.oldRange, edit.offset);
            }
            if (edit.location != null) {
                live.add(edit.scope, edit.variable, edit.offset, end, edit.location);
            }
        }
        edits.clear();
    }
}
