package org.dvalin.unwind.symbols;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.dvalin.analysis.CallSiteAnalyzer;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.FrameDescription;
import org.dvalin.reader.metadata.CallSite;
import org.dvalin.reader.metadata.CompiledMethod;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one compiled method of a native image: the call sites of its runtime metadata that the machine
 * code confirms, and its frame.
 *
 * @param calls by ascending offset
 * @param frame null if nothing is known about it
 * @param isProven whether the machine code proves {@code frame} at every instruction
 * @param entrySize the size of the first instruction if it runs only on entry, else 0
 */
public record RecoveredCode(List<Call> calls, @Nullable FrameDescription frame, boolean isProven, int entrySize) {
    /** A call instruction, from {@code offset} to the return offset of {@code site}. */
    public record Call(int offset, CallSite site) {}

    /**
     * Decodes and checks one method.
     *
     * @param file the image, from which the machine code is read
     * @param metadata the tables of {@code file}
     * @param method one of their methods
     * @param analyzer an analyzer that no other thread uses
     * @return the confirmed calls and the frame
     */
    public static RecoveredCode analyze(
            ObjectFile file, RuntimeMetadata metadata, CompiledMethod method, CallSiteAnalyzer analyzer) {
        List<CallSite> sites = metadata.getCallSites(method);
        int[] returnOffsets = new int[sites.size()];
        for (int i = 0; i < returnOffsets.length; i++) {
            returnOffsets[i] = sites.get(i).returnOffset();
        }
        Objects.requireNonNull(file.getBytesAt(method.address(), method.size()))
                .read(0, analyzer.getBuffer(method.size()), 0, method.size());
        CallSiteAnalyzer.Result result = analyzer.analyze(method.size(), method.frameSize(), returnOffsets);
        List<Call> calls = new ArrayList<>(sites.size());
        for (int i = 0; i < returnOffsets.length; i++) {
            if (result.callOffsets()[i] != CallSiteAnalyzer.NO_CALL) {
                calls.add(new Call(result.callOffsets()[i], sites.get(i)));
            }
        }
        return new RecoveredCode(calls, result.frame(), result.isProven(), result.entrySize());
    }

    /** Returns the call site whose call instruction contains {@code offset}, or null. */
    public @Nullable CallSite findCallSite(int offset) {
        int index = BinarySearch.findPartitionPoint(
                0, calls.size(), i -> calls.get(i).site().returnOffset() <= offset);
        return index < calls.size() && calls.get(index).offset() <= offset
                ? calls.get(index).site()
                : null;
    }
}
