package org.dvalin.gdbtests.frames;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.testing.Dvalin;
import org.dvalin.testing.RecordedProfile;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.junit.jupiter.api.Test;

/** perf caches binaries by build id, and may have the original of a rewritten image. */
class PerfCacheTest {
    private static final String JAVA_MAIN = "JavaMainWrapper";

    @Test
    void perfUnwindsARewrittenImageAlthoughItsCacheHasTheOriginal() {
        assertThat(countSamplesInMain(record(Sample.HELLO.getRewrittenImage())))
                .isGreaterThan(5
                        + 2 * countSamplesInMain(record(Dvalin.rewrite(Sample.HELLO.getImage(), "--keep-build-id"))));
    }

    @Test
    void stacksUnwindsWithTheCachedOriginalOfAnImageThatKeptItsBuildId() throws IOException {
        Path image = Dvalin.rewrite(Sample.HELLO.getImage(), "--keep-build-id");
        RecordedProfile recording = record(image);
        Files.delete(image);

        String stacks = Dvalin.run("stacks", recording.file(), "--format", "folded")
                .orThrow()
                .out();

        assertThat(stacks).containsPattern("__libc_start_main.*" + JAVA_MAIN);
    }

    private static RecordedProfile record(Path image) {
        RecordedProfile recording = new RecordedProfile(TempFiles.createPath("perf.data"));
        recording
                .createPerfCommand("buildid-cache", "--add", Sample.HELLO.getImage())
                .runForOutput();
        recording
                .createPerfCommand(
                        "record",
                        "-e",
                        "cpu-clock:u",
                        "-F",
                        4000,
                        "--call-graph",
                        "dwarf",
                        "-o",
                        recording.file(),
                        RecordedProfile.createLoopCommand(25, image))
                .runForOutput();
        return recording;
    }

    private static long countSamplesInMain(RecordedProfile recording) {
        return recording
                .createScriptCommand("--no-inline", "-F", "ip,sym")
                .runForOutput()
                .lines()
                .filter(frame -> frame.contains(JAVA_MAIN))
                .count();
    }
}
