package org.dvalin.gdbtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.dvalin.fuzz.FuzzCase;
import org.dvalin.fuzz.FuzzTarget;
import org.dvalin.fuzz.RandomMutator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checks that the fuzzer's seeds are valid, and runs a few deterministic mutations of each input type. */
class CorruptInputTest {
    private static final int ROUNDS = 100;

    @ParameterizedTest
    @EnumSource
    void acceptsSeedsAndNamesFileWhenRejectingMutations(FuzzTarget target) throws IOException {
        List<FuzzCase> fuzzCases = target.createCases();
        for (FuzzCase fuzzCase : fuzzCases) {
            assertThat(fuzzCase.run(fuzzCase.seed().getContent()))
                    .as("%s", fuzzCase.seed().path())
                    .isEmpty();
        }
        SplittableRandom random = new SplittableRandom(1);
        List<String> errors = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            FuzzCase fuzzCase = fuzzCases.get(random.nextInt(fuzzCases.size()));
            fuzzCase.run(RandomMutator.mutate(fuzzCase.seed().getContent(), random))
                    .ifPresent(errors::add);
        }
        assertThat(errors).noneMatch(error -> error.contains("Exception") || error.contains("\tat "));
        // A name that cannot be demangled is printed as it is, and a corrupt PDB gives only a warning.
        assertThat(errors.isEmpty())
                .as("no corruption was detected")
                .isEqualTo(target == FuzzTarget.NAMES || target == FuzzTarget.PDB);
    }
}
