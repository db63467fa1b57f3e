package org.dvalin.unwind;

import java.io.UncheckedIOException;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.model.FrameState;
import org.dvalin.unwind.symbols.RecoveredImage;
import org.jspecify.annotations.Nullable;

/** The unwind rules of the Java methods of a native image that has no call frame information for them. */
final class RecoveredRules {
    private final RecoveredImage image;
    private final Consumer<BadInputException> faults;

    RecoveredRules(RecoveredImage image, Consumer<BadInputException> faults) {
        this.image = image;
        this.faults = faults;
    }

    /** Returns the row for {@code address}, or null if no Java method with a proven frame contains it. */
    @Nullable
    UnwindRow findRow(long address) {
        try {
            FrameState state = image.findFrameState(address);
            return state == null ? null : UnwindRow.of(state);
        } catch (BadInputException | UncheckedIOException e) {
            faults.accept(FrameTable.toBadInputException(e));
            return null;
        }
    }
}
