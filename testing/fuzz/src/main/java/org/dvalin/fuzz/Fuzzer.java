package org.dvalin.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.dvalin.formats.io.ByteSink;

/**
 * The Jazzer entry point. An input's first byte selects a {@link FuzzCase}; the remaining bytes replace its seed's
 * content.
 */
public final class Fuzzer {
    /** The number of top stack frames that distinguish findings. */
    private static final int DEDUPLICATION_FRAME_COUNT = 8;

    private static final Set<List<StackTraceElement>> SEEN_FINDINGS = new HashSet<>();
    private static List<FuzzCase> cases = List.of();

    private Fuzzer() {}

    /** Prints the names of the targets. */
    public static void main(String[] arguments) {
        Arrays.stream(FuzzTarget.values())
                .forEach(target -> System.out.println(target.name().toLowerCase(Locale.ROOT)));
    }

    /** {@code arguments} are the target name and the corpus directory, which receives the seeds. */
    public static void fuzzerInitialize(String[] arguments) throws IOException {
        cases = FuzzTarget.valueOf(arguments[0].toUpperCase(Locale.ROOT)).createCases();
        for (int index = 0; index < cases.size(); index++) {
            ByteSink input =
                    new ByteSink().u8(index).bytes(cases.get(index).seed().getContent());
            Files.write(Path.of(arguments[1], "seed-" + index), input.toArray());
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        FuzzCase fuzzCase = cases.get((input[0] & 0xff) % cases.size());
        try {
            fuzzCase.run(Arrays.copyOfRange(input, 1, input.length));
        } catch (IOException | RuntimeException | Error e) {
            if (SEEN_FINDINGS.add(Arrays.stream(e.getStackTrace())
                    .limit(DEDUPLICATION_FRAME_COUNT)
                    .toList())) {
                Path mutatedFile = fuzzCase.seed().path();
                System.err.println("finding: "
                        + Files.copy(mutatedFile, Path.of(mutatedFile + ".finding-" + SEEN_FINDINGS.size())));
            }
            fuzzCase.seed().restore();
            throw e;
        }
    }
}
