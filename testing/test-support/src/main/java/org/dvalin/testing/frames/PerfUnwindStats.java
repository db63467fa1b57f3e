package org.dvalin.testing.frames;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.dvalin.testing.RecordedProfile;

/** The number of perf samples in an image's own code, and how many of them perf unwinds to the thread's root. */
public record PerfUnwindStats(int sampleCount, int completeCount) {
    /** perf's maximum stack dump size. Deeper stacks are truncated regardless of the unwind tables. */
    private static final String CALL_GRAPH = "dwarf,65528";

    private static final Pattern ROOT = Pattern.compile("__libc_start_main|start_thread|clone");

    public static PerfUnwindStats of(Path image, int frequency, Object... command) {
        RecordedProfile recording = RecordedProfile.of(frequency, "--all-user", "--call-graph", CALL_GRAPH, command);
        String script =
                recording.createScriptCommand("--no-inline", "-F", "ip,sym,dso").runForOutput();
        List<String> inImage = Pattern.compile("\n\n+")
                .splitAsStream(script)
                .filter(stack -> stack.strip().lines().limit(1).anyMatch(top -> top.contains(image.toString())))
                .toList();
        return new PerfUnwindStats(inImage.size(), (int)
                inImage.stream().filter(ROOT.asPredicate()).count());
    }

    public double getCompleteRatio() {
        return (double) completeCount / sampleCount;
    }
}
