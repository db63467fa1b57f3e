package org.dvalin.gdbtests.stacks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dvalin.model.work.Workers;
import org.dvalin.unwind.stacks.Frame;
import org.dvalin.unwind.stacks.Stack;
import org.dvalin.unwind.stacks.Stacks;

/** The stacks and warnings that the library reads from a core, minidump or recording. */
record CaptureContents(List<Stack> stacks, List<String> warnings) {
    static CaptureContents readCapture(Path file, Path... binaries) {
        try (Stacks reader = Stacks.open(file, List.of(binaries), List.of())) {
            List<Stack> stacks = new ArrayList<>();
            reader.forEach(Workers.onAllCores(), stacks::add);
            return new CaptureContents(stacks, reader.warnings());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Stack getThreadStack(long id) {
        return stacks.stream()
                .filter(stack -> stack.threadId() == id)
                .findFirst()
                .orElseThrow();
    }

    /** Returns the addresses of the physical user-space frames. */
    static List<Long> getAddresses(Stack stack) {
        return stack.frames().stream()
                .filter(frame -> !frame.isInlined() && !frame.binary().equals(Frame.KERNEL))
                .map(Frame::address)
                .toList();
    }

    static List<String> getFrameNames(Stack stack) {
        return stack.frames().stream().map(Frame::name).toList();
    }
}
