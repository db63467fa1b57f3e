package org.dvalin.maven;

import static java.util.function.Predicate.not;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The native builds of one project, relative to the running execution of the goal.
 *
 * @param declared if this Maven run has no builds, those that the POM declares
 * @param earlier the builds that have run
 * @param later the builds that are still to run
 * @param repeated whether the same execution of the goal runs again later, as when a goal forks the lifecycle
 */
record BuildPlan(List<NativeBuild> declared, List<NativeBuild> earlier, List<NativeBuild> later, boolean repeated) {
    /** The distinct images of the builds that are not skipped. */
    List<Path> getImages() {
        return Stream.of(declared, earlier, later)
                .flatMap(List::stream)
                .filter(not(NativeBuild::skipped))
                .map(NativeBuild::image)
                .distinct()
                .toList();
    }

    boolean skipsAllBuilds() {
        return declared.size() + earlier.size() + later.size() > 0
                && getImages().isEmpty();
    }

    /** Whether a later build writes an image, and so could overwrite a rewritten one. */
    boolean hasPendingImage() {
        return later.stream().anyMatch(not(NativeBuild::skipped));
    }
}
