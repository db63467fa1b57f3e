package org.dvalin.analysis;

import static org.dvalin.analysis.RecordedLocations.NONE;

import org.dvalin.analysis.RecordedLocations.Tracked;
import org.dvalin.analysis.machine.Abi;
import org.dvalin.analysis.machine.InstructionSet;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;

/**
 * Replaces the live ranges that GraalVM wrote for a method with ranges that follow its machine code. For one thread.
 *
 * <p>It recovers the {@link RecordedLocations}, propagates them with {@link LocationFlow}, and keeps what
 * {@link RangeCollector} can show without risk of an outdated value.
 */
final class LocationRepair {
    private final ControlFlow flow;
    private final Location[] registers;
    private final Location[] slots = new Location[256];
    private final ScopeExtents extents = new ScopeExtents();
    final Operations operations;
    private final RecordedLocations records;
    final DerivedRecords derived;
    private final BlockOrder order;
    private final SlotLiveness liveness;
    private final LocationFlow bindings;
    private final RangeCollector collector;
    private final LiveRanges repaired = new LiveRanges();

    LocationRepair(InstructionSet instructions, ControlFlow flow) {
        this.flow = flow;
        Abi abi = instructions.abi();
        registers = new Location[abi.registers().size()];
        for (int index = 0; index < registers.length; index++) {
            registers[index] = Location.register(abi.registers().get(index));
        }
        operations = new Operations(instructions, flow);
        records = new RecordedLocations(abi, flow, operations);
        derived = new DerivedRecords(records, flow, operations, extents);
        order = new BlockOrder(flow, operations);
        liveness = new SlotLiveness(operations, records, order);
        Confirmations confirmations = new Confirmations();
        BindingTransfer transfer = new BindingTransfer(operations, records, liveness, confirmations);
        bindings = new LocationFlow(operations, records, derived, order, extents, confirmations, transfer);
        collector = new RangeCollector(records, confirmations, extents, transfer.state);
    }

    /** Repairs the method that was traced last, and counts the result in {@code statistics}. */
    void repair(CodeColumns code, CodeRefiner.MachineCode machineCode, LocationStatistics statistics) {
        LiveRanges ranges = code.liveRanges();
        FrameDescription frame = code.frame();
        if (ranges.count() == 0) {
            return;
        }
        if (frame == null || !flow.wellFormed || !flow.complete || flow.hasUnknownJump) {
            statistics.addCorrectedRanges(truncateToFirstInstruction(ranges));
            return;
        }
        extents.measure(code);
        operations.decode(
                frame, target -> machineCode.classifyCallee(code.address().offset() + target));
        records.read(code, frame, extents);
        derived.derive(code);
        order.build();
        liveness.solve();
        bindings.solve(code);
        collector.reset();
        for (int block = 0; block < order.blocks.count(); block++) {
            bindings.runBlock(code, block, collector);
        }
        collector.finish(code.size());
        statistics.addCorrectedRanges(replaceRanges(code));
        statistics.addMethod(records.markerCount > 1, records.mappingCount > 1);
    }

    /** Without the whole control flow, a location is certain only where it was recorded. */
    private int truncateToFirstInstruction(LiveRanges ranges) {
        int correctedCount = 0;
        for (int range = 0; range < ranges.count(); range++) {
            int start = ranges.start(range);
            boolean isCall = flow.wellFormed && flow.kinds[start] == ControlFlow.CALL;
            int end = isCall ? flow.findInstructionFrom(start + 1) : start + 1;
            if (end < ranges.end(range)) {
                ranges.setEnd(range, end);
                correctedCount++;
            }
        }
        return correctedCount;
    }

    private int replaceRanges(CodeColumns code) {
        LiveRanges given = code.liveRanges();
        repaired.clear();
        boolean sorted = true;
        for (int number = 0; number < records.variableCount; number++) {
            Tracked variable = records.variables[number];
            sorted &= variable.encoding == null;
            for (int range = collector.firstRanges[number]; range != NONE; range = collector.nextRanges[range]) {
                addRange(
                        variable,
                        collector.starts[range],
                        collector.ends[range],
                        toLocation(variable, collector.storages[range], given));
            }
        }
        int correctedCount = countCorrected(given);
        given.copyFrom(repaired);
        if (!sorted) {
            code.normalize();
        }
        return correctedCount;
    }

    /** Equal constants may have different storage numbers, and the model's normal form joins their ranges. */
    private void addRange(Tracked variable, int start, int end, Location location) {
        int last = repaired.count() - 1;
        if (last >= 0
                && repaired.end(last) == start
                && repaired.variable(last) == variable.index
                && repaired.scope(last) == variable.scope
                && repaired.location(last).equals(location)) {
            repaired.setEnd(last, end);
        } else if (start < end) {
            repaired.add(variable.scope, variable.index, start, end, location);
        }
    }

    /** Counts the given ranges that have an instruction at which their variable is now elsewhere or unavailable. */
    private int countCorrected(LiveRanges given) {
        int correctedCount = 0;
        int variable = NONE;
        int range = NONE;
        for (int index = 0; index < given.count(); index++) {
            if (records.rangeVariables[index] != variable) {
                variable = records.rangeVariables[index];
                range = collector.firstRanges[variable];
            }
            while (range != NONE && collector.ends[range] <= given.start(index)) {
                range = collector.nextRanges[range];
            }
            boolean covered = range != NONE
                    && collector.starts[range] <= given.start(index)
                    && flow.findInstructionFrom(collector.ends[range]) >= given.end(index);
            correctedCount += covered ? 0 : 1;
        }
        return correctedCount;
    }

    private Location toLocation(Tracked variable, int storage, LiveRanges given) {
        if (storage < 0) {
            return given.location(Storage.getConstantRange(storage));
        }
        Location stored = Storage.isRegister(storage) ? registers[storage] : toSlot(Storage.getCfaOffset(storage));
        return variable.encoding == null ? stored : new Location.Decoded(stored, variable.encoding);
    }

    private Location toSlot(int cfaOffset) {
        int index = cfaOffset >> 2 & slots.length - 1;
        if (!(slots[index] instanceof Location.InFrame cached && cached.offset() == cfaOffset)) {
            slots[index] = Location.frame(cfaOffset);
        }
        return slots[index];
    }
}
