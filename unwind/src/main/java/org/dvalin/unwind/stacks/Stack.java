package org.dvalin.unwind.stacks;

import java.util.List;
import org.dvalin.unwind.WalkEnd;

/**
 * The stack of one thread of a dump, or of one sample of a recording.
 *
 * @param threadId the operating system's thread id
 * @param threadName empty if it is unknown; a core has only the process name
 * @param event the sampled event, or the signal or exception that the thread received; empty if neither
 * @param time the sample's time in nanoseconds, or -1
 * @param frames innermost first
 * @param end the reason that the walk ended
 */
public record Stack(long threadId, String threadName, String event, long time, List<Frame> frames, WalkEnd end) {}
