package org.dvalin.unwind;

import java.util.IdentityHashMap;
import java.util.List;
import org.dvalin.analysis.FrameRepair;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.FrameDescription;
import org.dvalin.reader.dwarf.Producer;
import org.dvalin.reader.frame.Cie;
import org.dvalin.reader.frame.Fde;
import org.dvalin.reader.frame.FrameConverter;
import org.dvalin.reader.frame.FrameSection;
import org.jspecify.annotations.Nullable;

/**
 * Repairs the {@code .debug_frame} of a GraalVM image one method at a time, as the rewriter does for all. GraalVM's
 * rules omit pushes and saved registers. Not thread-safe.
 */
final class GraalFrameRepairer {
    /** Much larger than any compiled method. */
    private static final int MAX_METHOD_SIZE = 1 << 24;
    /** The decoder may read this many bytes past the last instruction. */
    private static final int DECODER_PADDING = 16;

    private final ElfFile image;
    private final FrameConverter converter;
    private final FrameRepair repair;
    private @Nullable Cie javaCie;

    /**
     * C code linked into the image may also have FDEs. The Java methods share one CIE, which is by far the most
     * frequent.
     */
    GraalFrameRepairer(ElfFile image, FrameSection section, List<Fde> fdes) {
        this.image = image;
        converter = new FrameConverter(section, image.architecture());
        repair = new FrameRepair(image.architecture());
        IdentityHashMap<Cie, int[]> counts = new IdentityHashMap<>();
        int maxCount = 0;
        for (Fde fde : fdes) {
            int count = ++counts.computeIfAbsent(fde.cie(), cie -> new int[1])[0];
            if (count > maxCount) {
                maxCount = count;
                javaCie = fde.cie();
            }
        }
    }

    static boolean appliesTo(ElfFile binary) {
        return binary.hasSupportedArchitecture() && Producer.isGraalVmImage(binary);
    }

    /** Returns the repaired rules of {@code function}, or null to use its FDE unchanged. */
    @Nullable
    FrameDescription repairFrame(Fde function) {
        ByteSource code = function.cie().equals(javaCie) && function.size() <= MAX_METHOD_SIZE
                ? image.findLoadedBytes(function.address(), function.size())
                : null;
        if (code == null) {
            return null;
        }
        int size = (int) code.size();
        byte[] bytes = new byte[size + DECODER_PADDING];
        code.read(0, bytes, 0, size);
        return repair.repair(bytes, size, converter.convert(function, function.address(), size));
    }
}
