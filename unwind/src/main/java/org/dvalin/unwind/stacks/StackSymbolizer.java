package org.dvalin.unwind.stacks;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.binary.MappedCode;
import org.dvalin.unwind.capture.Capture.WalkResult;
import org.dvalin.unwind.symbols.SourceFrame;
import org.jspecify.annotations.Nullable;

/**
 * Converts addresses to frames. Samples repeat few addresses, so their frames are cached and shared. Not thread-safe.
 */
final class StackSymbolizer {
    private final @Nullable MappedCode kernel;
    private final IdentityHashMap<MappedCode, Long2ObjectMap<Frame[]>> frameCache = new IdentityHashMap<>();

    StackSymbolizer(@Nullable MappedCode kernel) {
        this.kernel = kernel;
    }

    Stack symbolize(WalkResult result) {
        List<Frame> frames = new ArrayList<>();
        StackTrace inKernel = result.kernel();
        for (int i = 0; inKernel != null && i < inKernel.size(); i++) {
            boolean named = kernel != null && kernel.contains(inKernel.codeAddress(i));
            addFrames(named ? kernel : null, Frame.KERNEL, inKernel, i, frames);
        }
        StackTrace trace = result.trace();
        for (int i = 0; trace != null && i < trace.size(); i++) {
            MappedCode code = (MappedCode) result.space().moduleAt(trace.codeAddress(i));
            addFrames(code, null, trace, i, frames);
        }
        // The dynamic loader's entry point has no CFI that marks it as outermost.
        boolean atEntry = trace != null && frames.get(frames.size() - 1).name().equals("_start");
        return new Stack(
                result.threadId(),
                result.threadName(),
                result.event(),
                result.time(),
                Collections.unmodifiableList(frames),
                atEntry ? WalkEnd.ROOT_REACHED : result.end());
    }

    private void addFrames(
            @Nullable MappedCode code, @Nullable String binary, StackTrace trace, int index, List<Frame> output) {
        long address = trace.address(index);
        long codeAddress = trace.codeAddress(index);
        boolean guessed = trace.isGuessed(index);
        if (code == null) {
            output.add(new Frame(address, binary == null ? "[unknown]" : binary, address, null, guessed));
            return;
        }
        Long2ObjectMap<Frame[]> framesByAddress =
                frameCache.computeIfAbsent(code, key -> new Long2ObjectOpenHashMap<>());
        long key = address << 2 | address - codeAddress << 1 | (guessed ? 1 : 0);
        Frame[] frames = framesByAddress.get(key);
        if (frames == null) {
            List<SourceFrame> sources = code.findFrames(codeAddress);
            frames = new Frame[Math.max(1, sources.size())];
            for (int i = 0; i < frames.length; i++) {
                SourceFrame source = sources.isEmpty() ? null : sources.get(i);
                frames[i] = new Frame(
                        address, binary == null ? code.getFileName() : binary, address - code.bias(), source, guessed);
            }
            framesByAddress.put(key, frames);
        }
        Collections.addAll(output, frames);
    }
}
