package org.dvalin.benchmarks;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the named benchmarks, or all of them, and prints their tables as Markdown. */
public final class Benchmarks {
    private Benchmarks() {}

    private static Map<String, Benchmark> createBenchmarks() {
        Map<String, Benchmark> benchmarks = new LinkedHashMap<>();
        benchmarks.put("pdb", new PdbBenchmark());
        benchmarks.put("single-steps", UnwindDataBenchmark::measureSingleSteps);
        benchmarks.put("stripped-walks", UnwindDataBenchmark::measureStrippedWalks);
        benchmarks.put("walk", new WalkBenchmark());
        benchmarks.put("stacks", new StacksBenchmark());
        benchmarks.put("gdb", new GdbBenchmark());
        benchmarks.put("rewrite", new RewriteBenchmark());
        benchmarks.put("nothing-lost", new LosslessRewriteBenchmark());
        benchmarks.put("values", new ValuesBenchmark());
        benchmarks.put("other-images", new OtherImagesBenchmark());
        benchmarks.put("recovery", new RecoveryBenchmark());
        benchmarks.put("windows-image", new WindowsImageBenchmark());
        benchmarks.put("aarch64", new AArch64Benchmark());
        benchmarks.put("feature", new FeatureBenchmark());
        benchmarks.put("scale", new ScaleBenchmark());
        benchmarks.put("image-scale", new ImageScaleBenchmark());
        benchmarks.put("symbolize", new SymbolizeBenchmark());
        benchmarks.put("verify", new VerifyBenchmark());
        benchmarks.put("start-up", new StartUpBenchmark());
        return benchmarks;
    }

    public static void main(String[] arguments) {
        Map<String, Benchmark> benchmarks = createBenchmarks();
        List<String> names = arguments.length == 0 ? List.copyOf(benchmarks.keySet()) : List.of(arguments);
        if (!benchmarks.keySet().containsAll(names)) {
            System.err.println("usage: scripts/benchmark [" + String.join("|", benchmarks.keySet()) + "]...");
            System.exit(2);
        }
        System.out.printf("%d cores, Java %s%n", Runtime.getRuntime().availableProcessors(), Runtime.version());
        int status = 0;
        for (Map.Entry<String, Benchmark> benchmark : benchmarks.entrySet()) {
            if (names.contains(benchmark.getKey())) {
                System.out.println("\n## " + benchmark.getKey());
                try {
                    benchmark.getValue().run().forEach(table -> System.out.print("\n" + table));
                } catch (IOException | RuntimeException e) {
                    System.err.println(benchmark.getKey() + " failed: " + e);
                    status = 1;
                }
            }
        }
        System.exit(status);
    }
}
