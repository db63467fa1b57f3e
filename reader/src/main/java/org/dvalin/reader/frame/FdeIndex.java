package org.dvalin.reader.frame;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.dvalin.support.BinarySearch;
import org.jspecify.annotations.Nullable;

/** The FDEs of one section by address. Of several that start at one address, the first in the section counts. */
public final class FdeIndex {
    private final List<Fde> fdes = new ArrayList<>();
    private final long[] starts;

    public FdeIndex(FrameSection section) {
        List<Fde> sorted = new ArrayList<>(section.readFdes());
        sorted.sort(Comparator.comparingLong(Fde::address));
        // In .debug_frame a linker leaves the FDEs of discarded functions, at address 0 or -1.
        long previous = 0;
        for (Fde fde : sorted) {
            if (fde.address() > previous && fde.size() != 0) {
                fdes.add(fde);
                previous = fde.address();
            }
        }
        starts = fdes.stream().mapToLong(Fde::address).toArray();
    }

    /** The FDEs in address order. */
    public List<Fde> fdes() {
        return fdes;
    }

    /** The position in {@link #fdes} of the FDE that covers {@code address}, or -1. */
    public int findIndex(long address) {
        int index = BinarySearch.findFloorIndex(starts, address);
        return index >= 0 && fdes.get(index).containsAddress(address) ? index : -1;
    }

    public @Nullable Fde findFde(long address) {
        int index = findIndex(address);
        return index < 0 ? null : fdes.get(index);
    }
}
