package org.dvalin.gdbtests.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.function.Consumer;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.testing.TempFiles;
import org.dvalin.unwind.stacks.Frame;
import org.junit.jupiter.api.Test;

/** The recording is built by hand from {@code perf_event.h}, since deferred call chains need a recent Linux and perf. */
class DeferredCallChainTest {
    private static final long CODE = 0x400000;
    private static final long KERNEL = 0xffffffff81000000L;
    private static final int PROCESS_ID = 7;

    private final ByteSink recording = new ByteSink().u64(0x32454c4946524550L).u64(16);

    private void addRecord(int type, int misc, Consumer<ByteSink> content) {
        ByteSink body = new ByteSink();
        content.accept(body);
        recording.u32(type).u16(misc).u16(8 + body.align(8).size()).bytes(body.toArray());
    }

    private void addKernelSample(long time, long cookie) {
        addRecord(9, 1, body -> {
            body.u64(KERNEL).u32(PROCESS_ID).u32(PROCESS_ID).u64(time);
            body.u64(4).u64(-128).u64(KERNEL).u64(-640).u64(cookie);
        });
    }

    private void addDeferredCallChain(long cookie, long... addresses) {
        addRecord(22, 2, body -> {
            body.u64(cookie).u64(addresses.length);
            for (long address : addresses) {
                body.u64(address);
            }
        });
    }

    @Test
    void samplesGetTheUserFramesOfTheirCookie() throws IOException {
        // PERF_RECORD_HEADER_ATTR, with IP, TID, TIME and CALLCHAIN; then PERF_RECORD_MMAP.
        addRecord(64, 0, body -> body.u32(1).u32(64).u64(0).u64(1).u64(0x27).bytes(new byte[32]));
        addRecord(
                1,
                2,
                body -> body.u32(PROCESS_ID)
                        .u32(PROCESS_ID)
                        .u64(CODE)
                        .u64(0x1000)
                        .u64(0)
                        .string("//anon"));
        addDeferredCallChain(-2, CODE + 0x30, CODE + 0x40);
        addKernelSample(1, 1);
        addKernelSample(2, 1);
        addKernelSample(3, -2);
        addKernelSample(4, 3);
        addDeferredCallChain(1, CODE + 0x10, CODE + 0x20, 0xdead0000L);

        CaptureContents capture =
                CaptureContents.readCapture(Files.write(TempFiles.createPath("perf.data"), recording.toArray()));
        assertThat(capture.stacks()).hasSize(4);
        assertThat(capture.stacks().get(0).frames())
                .extracting(Frame::address)
                .containsExactly(KERNEL, CODE + 0x10, CODE + 0x20);
        assertThat(capture.stacks().get(1).frames())
                .isEqualTo(capture.stacks().get(0).frames());
        assertThat(capture.stacks().get(2).frames())
                .extracting(Frame::address)
                .containsExactly(KERNEL, CODE + 0x30, CODE + 0x40);
        assertThat(capture.stacks().get(3).frames()).extracting(Frame::address).containsExactly(KERNEL);
        assertThat(capture.warnings()).singleElement().asString().endsWith("call chains of some samples are missing");
    }
}
