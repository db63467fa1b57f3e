package org.dvalin.testing.frames;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.testing.Gdb;
import org.dvalin.testing.Project;
import org.dvalin.testing.Sample;
import org.dvalin.testing.Tool;

/** Single-steps a sample in gdb, and counts the instructions at which gdb's caller is not the true one. */
public final class ShadowStack {
    private static final List<String> INTRINSICS = List.of(
            "Math3logEJdd",
            "Math3powEJddd",
            "18sha256ImplCompress",
            "18sha512ImplCompress",
            "27byteArrayCompareToByte");

    /** The step and error counts for one phase of the program. */
    public record PhaseResult(String name, int steps, int wrongCallers, int wrongRegisters) {}

    private final Sample sample;
    private final List<String> symbols;

    public ShadowStack(Sample sample) {
        this(sample, sample.getImage());
    }

    /** Uses the symbols of {@code build}, another build of the sample with different method addresses. */
    public ShadowStack(Sample sample, Path build) {
        this.sample = sample;
        symbols = Tool.of("nm", build).runForOutput().lines().toList();
    }

    /**
     * Steps through start-up from the C entry point, the program's own code, a garbage collection, a thrown exception
     * and some intrinsics, for about {@code limit} instructions each.
     *
     * @param image the sample's image, rewritten, stripped or as it was
     */
    public List<PhaseResult> run(Gdb gdb, Path image, int limit) {
        long main = findAddress("Hello4mainEJ", "Big4mainEJ", "Other4mainEJ", "Twins4mainEJ");
        List<String> commands = new ArrayList<>();
        commands.add("source " + Project.resolvePath("testing/test-support/src/main/resources/frames/shadow_stack.py"));
        commands.add("python image = '" + image + "'");
        commands.add(formatPhaseCommand("start-up", findAddress(" T main", " T run_main"), "", limit, true));
        commands.add(formatPhaseCommand("program", main, "", limit, false));
        String gcArguments = switch (sample) {
            case BIG_FULL, OTHER_FULL -> "-Xmn4m 3";
            case TWINS_21, TWINS_24, TWINS_O3, TWINS_OS_SHARED -> "-Xmn1m 300";
            default -> "-Xmn1m $(seq 20000)";
        };
        commands.add(
                formatPhaseCommand("collection", findAddress("GCImpl16collectOperation"), gcArguments, limit, false));
        commands.add(formatExceptionCommand(limit));
        for (String intrinsic : INTRINSICS) {
            String takesLengths = intrinsic.contains("Compare") ? "True" : "False";
            commands.add("python run_to(%d, ''); forge_call(%d, %s); step('%s', %d, False)"
                    .formatted(main, findAddress(intrinsic), takesLengths, intrinsic, limit));
        }
        String output = gdb.createCommand(List.of(sample.getExecutable(image)), commands.toArray(String[]::new))
                .timeout(Duration.ofSeconds(600 + limit / 20))
                .runForOutput();
        List<PhaseResult> phases = output.lines()
                .filter(line -> line.contains("stepped "))
                .map(line -> line.substring(line.indexOf("stepped ")).split(" ", -1))
                .map(fields -> new PhaseResult(
                        fields[1],
                        Integer.parseInt(fields[2]),
                        Integer.parseInt(fields[3]),
                        Integer.parseInt(fields[4])))
                .toList();
        if (phases.size() != 4 + INTRINSICS.size()) {
            throw new IllegalStateException("gdb did not step through all parts:\n" + output);
        }
        return phases;
    }

    /** The runtime throws and catches an exception when an option value is not a number. */
    private String formatExceptionCommand(int limit) {
        return formatPhaseCommand(
                "exception", findAddress("42unwindExceptionWithoutCalleeSaved"), "-Xmxmany", limit + 1000, false);
    }

    private static String formatPhaseCommand(String name, long start, String arguments, int limit, boolean fromC) {
        return "python run_to(%d, '%s'); step('%s', %d, %s)"
                .formatted(start, arguments, name, limit, fromC ? "True" : "False");
    }

    private long findAddress(String... nameParts) {
        for (String symbol : symbols) {
            for (String part : nameParts) {
                if (symbol.contains(part)) {
                    return Long.parseLong(symbol.substring(0, symbol.indexOf(' ')), 16);
                }
            }
        }
        throw new IllegalStateException(sample + " has no symbol like " + List.of(nameParts));
    }
}
