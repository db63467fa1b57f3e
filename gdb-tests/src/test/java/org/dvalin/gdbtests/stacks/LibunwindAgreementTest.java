package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.dvalin.model.Architecture;
import org.dvalin.testing.SavedStack;
import org.dvalin.unwind.DwarfWalker;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LibunwindAgreementTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void matchesLibunwindAndUsesAvailableFramePointers(boolean framePointers) throws IOException {
        DwarfWalker walker = new DwarfWalker(Architecture.X86_64);
        StackTrace trace = new StackTrace(64);
        try (SavedStack stack = new SavedStack(SavedStack.record(framePointers, 0))) {
            for (int walk = 0; walk < 2; walk++) {
                assertThat(stack.walk(walker, trace)).isEqualTo(WalkEnd.ROOT_REACHED);
                assertThat(trace.toArray()).isEqualTo(stack.getAddresses()).hasSizeGreaterThan(30);
            }
        }
        assertThat(walker.counts().misses()).isEqualTo(trace.size());
        assertThat(
                        framePointers
                                ? walker.counts().byFramePointer()
                                : walker.counts().byTables())
                .isGreaterThan(60);
    }
}
