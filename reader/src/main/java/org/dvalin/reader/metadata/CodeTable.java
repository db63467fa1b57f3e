package org.dvalin.reader.metadata;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.ClassRef;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/** The compiled methods of an image and their call sites. The constructor validates every frame list. */
final class CodeTable {
    /** The class of the methods that an image older than GraalVM 23.1 does not name, since they call nothing. */
    static final ClassRef UNNAMED = ClassRef.of("_unnamed");

    /** Lists are shared, so this bounds the decoded size. Real images average fewer than 10 frames. */
    private static final int MAX_AVERAGE_FRAMES = 100;

    private static final int MAX_AVERAGE_VALUES = 1000;

    private final ByteSource frames;
    private final FrameFormat format;
    private final EntryTable entries;
    private final List<SourceMethod> methods;
    private final Long2ObjectMap<SourceMethod> methodsByKey;
    private final List<CompiledMethod> compiledMethods = new ArrayList<>();
    private final long[] addresses;
    private long frameCount;

    CodeTable(
            ByteSource frames,
            FrameFormat format,
            EntryTable entries,
            MethodRegistry registry,
            long codeStart,
            int codeSize) {
        this.frames = frames;
        this.format = format;
        this.entries = entries;
        methods = registry.getMethods();
        methodsByKey = registry.getMethodsByKey();
        addresses = new long[entries.methodOffsets.size()];
        FrameListDecoder decoder = new FrameListDecoder(frames, format);
        BitSet compiled = new BitSet();
        for (int index = 0; index < addresses.length; index++) {
            int offset = entries.methodOffsets.getInt(index);
            int end = index + 1 < addresses.length ? entries.methodOffsets.getInt(index + 1) : codeSize;
            addresses[index] = codeStart + offset;
            SourceMethod method = resolveFrames(index, decoder, registry);
            if (method == null) {
                method = registry.create(UNNAMED, "code_" + Long.toHexString(addresses[index]), null);
            } else if (compiled.get(method.index())) {
                // An overload in a format without method ids, or a second compilation for deoptimization.
                method = registry.create(method.owner(), method.javaName(), method.source());
            }
            compiled.set(method.index());
            compiledMethods.add(new CompiledMethod(
                    index, method, addresses[index], end - offset, entries.frameSizes.getInt(index)));
        }
    }

    /** Registers the methods of all frame lists of a compiled method, and returns the outermost one that they share. */
    private @Nullable SourceMethod resolveFrames(int index, FrameListDecoder decoder, MethodRegistry registry) {
        int defaultFrame = entries.defaultFrames.getInt(index);
        SourceMethod method =
                defaultFrame == EntryTable.NO_FRAMES ? null : resolveList(defaultFrame, decoder, registry);
        for (int site = entries.firstSites.getInt(index); site < entries.getSiteEnd(index); site++) {
            int list = entries.siteFrames.getInt(site);
            SourceMethod outermost = resolveList(list, decoder, registry);
            if (method != null && outermost.index() != method.index()) {
                throw new BadInputException(
                        frames,
                        list,
                        "a call site of " + method.owner() + "::" + method.name() + " is attributed to "
                                + outermost.owner() + "::" + outermost.name());
            }
            method = outermost;
        }
        return method;
    }

    private SourceMethod resolveList(int offset, FrameListDecoder decoder, MethodRegistry registry) {
        int count = decoder.decode(offset);
        frameCount += count;
        long listCount = (long) entries.siteOffsets.size() + addresses.length + FrameListDecoder.MAX_FRAMES;
        if (frameCount > MAX_AVERAGE_FRAMES * listCount || decoder.getValueCount() > MAX_AVERAGE_VALUES * listCount) {
            throw new BadInputException(
                    frames,
                    offset,
                    "the frame lists exceed the limit of " + MAX_AVERAGE_FRAMES + " frames or " + MAX_AVERAGE_VALUES
                            + " values on average");
        }
        for (int frame = 0; frame < count - 1; frame++) {
            registry.resolve(decoder.getMethodKey(frame));
        }
        return registry.resolve(decoder.getMethodKey(count - 1));
    }

    List<SourceMethod> getMethods() {
        return Collections.unmodifiableList(methods);
    }

    List<CompiledMethod> getCompiledMethods() {
        return Collections.unmodifiableList(compiledMethods);
    }

    @Nullable
    CompiledMethod findCompiledMethod(long address) {
        int index = BinarySearch.findFloorIndex(addresses, address);
        CompiledMethod method = index < 0 ? null : compiledMethods.get(index);
        return method != null && address - method.address() < method.size() ? method : null;
    }

    List<CallSite> getCallSites(CompiledMethod compiled) {
        FrameListDecoder decoder = new FrameListDecoder(frames, format);
        int index = compiled.index();
        List<CallSite> sites = new ArrayList<>(entries.getSiteEnd(index) - entries.firstSites.getInt(index));
        for (int site = entries.firstSites.getInt(index); site < entries.getSiteEnd(index); site++) {
            int count = decoder.decode(entries.siteFrames.getInt(site));
            List<CallSite.InlineFrame> stack = new ArrayList<>(count);
            for (int frame = 0; frame < count; frame++) {
                SourceMethod method =
                        frame == count - 1 ? compiled.method() : methodsByKey.get(decoder.getMethodKey(frame));
                stack.add(new CallSite.InlineFrame(method, decoder.getLine(frame), decoder.getBytecodeIndex(frame)));
            }
            sites.add(new CallSite(entries.siteOffsets.getInt(site) - entries.methodOffsets.getInt(index), stack));
        }
        return sites;
    }
}
