package org.dvalin.testing.recovery;

import java.util.Arrays;
import java.util.List;
import org.dvalin.formats.io.ByteSink;

/** Encodes the code entries and the frame table of {@link TinyNativeImage} in one version's format. */
final class TinyTables {
    static final List<String> CLASSES = List.of("shop.Main", "shop.Cart", "shop.Cart$$Lambda/0x1", "shop.計算");
    static final List<String> NAMES = List.of("main", "total", "apply", "加算", "<init>");

    /** The class index and the name index of each method, counted from 1 as in the image. */
    private static final int[][] METHODS = {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {2, 2}, {2, 5}};

    private static final int FRAME_SIZE = 32;
    private static final int NO_LINE = -1;

    final ByteSink entries = new ByteSink();
    final ByteSink frames = new ByteSink().u8(0);
    final ByteSink chunkDefaults = new ByteSink();
    final ByteSink methodTable = new ByteSink();
    private final TinyNativeImage.Version version;
    private int chunkDefault;

    TinyTables(TinyNativeImage.Version version, boolean hasMonitoring) {
        this.version = version;
        for (int[] method : METHODS) {
            methodTable.u16(method[0]).u16(method[1]).unsigned(hasMonitoring ? 0xffff0000L : 0, hasMonitoring ? 4 : 0);
        }
        addDefault(0x00, 0x0c, 1, true);
        addCall(0x14, 1, 7);
        addDefault(0x20, 0x0c, 2, true);
        addCall(0x08, 4, 31, 3, NO_LINE, 2, 20);
        addCall(0x1c, 2, 21);
        addDefault(0x50, 0x20, 5, true);
        addDefault(0x70, 0x90, 6, true);
        addDefault(0x100, 0, 6, false);
    }

    private boolean isAtLeast(TinyNativeImage.Version other) {
        return version.compareTo(other) >= 0;
    }

    private void addDefault(int offset, int distance, int method, boolean isStart) {
        int frameSize = FRAME_SIZE | (isStart ? 1 : 0);
        if (!isAtLeast(TinyNativeImage.Version.V23_1)) {
            entries.u8(0x01).u8(distance).u8(frameSize);
            return;
        }
        int list = addFrames(method, NO_LINE);
        boolean startsChunk = offset % 256 == 0;
        if (startsChunk) {
            chunkDefault = list;
            chunkDefaults.u32(list);
        }
        if (startsChunk && isAtLeast(TinyNativeImage.Version.V25_1)) {
            entries.u8(version == TinyNativeImage.Version.V25_1 ? 0xfd : 0x2f)
                    .u8(distance)
                    .u8(0x01)
                    .u8(frameSize);
        } else {
            entries.u8(0xc1).u8(distance).u8(frameSize).u32(list);
        }
    }

    /** {@code stack} has a method and a line for each frame, innermost first. */
    private void addCall(int distance, int... stack) {
        int list = addFrames(stack);
        if (isAtLeast(TinyNativeImage.Version.V25_1)) {
            entries.u8(version == TinyNativeImage.Version.V25_1 ? 0xfe : 0x3f)
                    .u8(distance)
                    .u8(0x10)
                    .u8(list - chunkDefault);
        } else {
            entries.u8(0x90).u8(distance).u32(list);
        }
    }

    private int addFrames(int... stack) {
        int start = frames.size();
        int unknownBytecodeIndex = 0;
        for (int i = 0; i < stack.length; i += 2) {
            int line = (stack[i + 1] + (version == TinyNativeImage.Version.V22_3 ? 2 : 3))
                    * (i + 2 == stack.length ? -1 : 1);
            if (isAtLeast(TinyNativeImage.Version.V24_1)) {
                addSigned(stack[i], line, unknownBytecodeIndex);
                continue;
            }
            addSigned(METHODS[stack[i]][0], METHODS[stack[i]][1], line);
            if (version == TinyNativeImage.Version.V23_1) {
                frames.u8(unknownBytecodeIndex);
            }
            if (version != TinyNativeImage.Version.V22_3) {
                addSigned(stack[i]);
            }
        }
        return start;
    }

    /** Each value is small enough for one byte. */
    private void addSigned(int... values) {
        Arrays.stream(values).forEach(value -> frames.u8(value << 1 ^ value >> 31));
    }
}
