package org.dvalin.rewriter.recovery;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.classfile.ClassPath;
import org.dvalin.reader.classfile.MethodResolver;
import org.dvalin.reader.metadata.CallSite;
import org.dvalin.reader.metadata.CompiledMethod;
import org.dvalin.reader.metadata.RuntimeMetadata;
import org.dvalin.reader.metadata.SourceMethod;
import org.jspecify.annotations.Nullable;

/** Matches the methods of the runtime metadata with their declarations in class files. */
final class SignatureMatcher {
    private SignatureMatcher() {}

    /** Returns, by {@link SourceMethod#index}, each declaration that is the only one to fit its method's lines. */
    static MethodResolver.@Nullable Declaration[] match(RuntimeMetadata metadata, List<Path> classPath, Workers workers)
            throws IOException {
        MethodResolver.@Nullable Declaration[] declarations =
                new MethodResolver.Declaration[metadata.methods().size()];
        if (classPath.isEmpty()) {
            return declarations;
        }
        List<Set<MethodResolver.Observation>> observations = collectObservations(metadata);
        Map<String, List<SourceMethod>> methodsByClass = metadata.methods().stream()
                .filter(method -> method.owner().loader().isEmpty())
                .collect(Collectors.groupingBy(method -> method.owner().name(), TreeMap::new, Collectors.toList()));
        try (ClassPath classes = ClassPath.of(classPath)) {
            workers.<String>forEach("reading class files", List.copyOf(methodsByClass.keySet()), () -> className -> {
                MethodResolver resolver = MethodResolver.find(classes, className);
                if (resolver != null) {
                    matchClass(
                            resolver,
                            Objects.requireNonNull(methodsByClass.get(className)),
                            observations,
                            declarations);
                }
            });
        }
        return declarations;
    }

    private static List<Set<MethodResolver.Observation>> collectObservations(RuntimeMetadata metadata) {
        List<Set<MethodResolver.Observation>> observations = new ArrayList<>();
        metadata.methods().forEach(method -> observations.add(new HashSet<>()));
        for (CompiledMethod compiled : metadata.compiledMethods()) {
            for (CallSite site : metadata.getCallSites(compiled)) {
                for (CallSite.InlineFrame frame : site.frames()) {
                    if (frame.line() != 0) {
                        observations
                                .get(frame.method().index())
                                .add(new MethodResolver.Observation(frame.line(), frame.bytecodeIndex()));
                    }
                }
            }
        }
        return observations;
    }

    private static void matchClass(
            MethodResolver resolver,
            List<SourceMethod> methods,
            List<Set<MethodResolver.Observation>> observations,
            MethodResolver.@Nullable Declaration[] declarations) {
        List<List<MethodResolver.Declaration>> candidates = methods.stream()
                .map(method -> resolver.findCandidates(method.javaName(), observations.get(method.index())))
                .toList();
        // If the class file is of another release, the name alone does not identify a method that has no lines.
        boolean isContradicted = IntStream.range(0, methods.size())
                .anyMatch(i -> candidates.get(i).isEmpty()
                        && !observations.get(methods.get(i).index()).isEmpty());
        Set<String> matched = new HashSet<>();
        for (int i = 0; i < methods.size(); i++) {
            SourceMethod method = methods.get(i);
            boolean isConfirmed =
                    !isContradicted || !observations.get(method.index()).isEmpty();
            if (isConfirmed
                    && candidates.get(i).size() == 1
                    && matched.add(method.name() + candidates.get(i).get(0).getDescriptor())) {
                declarations[method.index()] = candidates.get(i).get(0);
            }
        }
    }
}
