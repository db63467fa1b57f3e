package org.dvalin.inspect.stats;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.reader.names.FunctionName;

/** The same sizes, grouped by class, depth and callee. */
final class SizeBreakdown {
    /** Converts counters to bytes, before compression or as stored. */
    interface SizeEstimator {
        long estimateBytes(SizeCounters counters, boolean asStored);
    }

    private static final String NO_PACKAGE = "(no package)";

    final Map<String, SizeCounters> byClass = new HashMap<>();
    /** Indexed by the smallest depth limit that retains them. */
    final List<SizeCounters> byDepth = new ArrayList<>();

    final Map<FunctionName, SizeCounters> byCallee = new HashMap<>();

    SizeCounters getClassCounters(String name) {
        return byClass.computeIfAbsent(name, key -> new SizeCounters());
    }

    SizeCounters getCalleeCounters(FunctionName name) {
        return byCallee.computeIfAbsent(name, key -> new SizeCounters());
    }

    SizeCounters getDepthCounters(int depth) {
        while (byDepth.size() <= depth) {
            byDepth.add(new SizeCounters());
        }
        return byDepth.get(depth);
    }

    void add(SizeBreakdown other) {
        other.byClass.forEach((name, counters) -> getClassCounters(name).add(counters));
        other.byCallee.forEach((name, counters) -> getCalleeCounters(name).add(counters));
        for (int depth = 0; depth < other.byDepth.size(); depth++) {
            getDepthCounters(depth).add(other.byDepth.get(depth));
        }
    }

    Stats toStats(Path file, Map<String, Long> storedSizes, SizeEstimator estimator) {
        Map<String, Long> classes = new HashMap<>();
        Map<String, Long> packages = new HashMap<>();
        byClass.forEach((name, counters) -> {
            classes.put(name, estimator.estimateBytes(counters, false));
            packages.merge(getPackageName(name), estimator.estimateBytes(counters, false), Long::sum);
        });
        SizeCounters calls = new SizeCounters();
        byDepth.stream().skip(1).forEach(calls::add);
        return new Stats(
                file,
                sortBySize(storedSizes),
                sortBySize(packages),
                sortBySize(classes),
                computeDepths(storedSizes, estimator),
                getDepthCounters(0).toVariableStats(),
                calls.toVariableStats(),
                listInlinedMethods(estimator));
    }

    /** A Java class's package, a C++ or Rust name's outermost namespace, or a source file's directory. */
    private static String getPackageName(String name) {
        int end = name.contains("::") ? name.indexOf("::") : name.lastIndexOf('.');
        end = name.contains("/") && !name.contains("$") ? name.lastIndexOf('/') : end;
        return end <= 0 || name.matches(".*\\.(c|cc|cpp|s|S)") && !name.contains("/")
                ? NO_PACKAGE
                : name.substring(0, end);
    }

    private List<Stats.Depth> computeDepths(Map<String, Long> storedSizes, SizeEstimator estimator) {
        List<Stats.Depth> depths = new ArrayList<>();
        long size = storedSizes.values().stream().mapToLong(Long::longValue).sum();
        for (int depth = byDepth.size() - 1; depth >= 0; depth--) {
            SizeCounters counters = byDepth.get(depth);
            if (counters.scopes != 0 || !depths.isEmpty()) {
                depths.add(new Stats.Depth(depth, counters.scopes, size));
                size -= estimator.estimateBytes(counters, true);
            }
        }
        depths.sort(Comparator.comparingInt(Stats.Depth::depth));
        return depths;
    }

    private List<Stats.Inlined> listInlinedMethods(SizeEstimator estimator) {
        List<Stats.Inlined> methods = new ArrayList<>();
        byCallee.forEach((name, counters) -> methods.add(new Stats.Inlined(
                name.signature(), counters.scopes, estimator.estimateBytes(counters, false), counters.codeBytes)));
        methods.sort(
                Comparator.comparingLong(Stats.Inlined::debugBytes).reversed().thenComparing(Stats.Inlined::name));
        return methods;
    }

    private static List<Stats.Size> sortBySize(Map<String, Long> sizes) {
        return sizes.entrySet().stream()
                .map(entry -> new Stats.Size(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong(Stats.Size::bytes).reversed().thenComparing(Stats.Size::name))
                .toList();
    }
}
