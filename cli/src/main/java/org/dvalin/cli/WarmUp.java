package org.dvalin.cli;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.dvalin.analysis.FrameRepair;
import org.dvalin.model.Architecture;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Primitive;

/**
 * Runs slow one-time initialization on another core while picocli parses the command line. It dominates a short run,
 * and a CDS archive cannot store its results.
 */
final class WarmUp implements Runnable, Thread.UncaughtExceptionHandler {
    private static final Set<String> COMMANDS_WITHOUT_MODEL = Set.of("symbolize", "sources", "printers");
    private static final Set<String> COMMANDS_THAT_DISASSEMBLE = Set.of("rewrite", "verify", "dump", "stacks");
    /**
     * push rbx; xchg rbx, [rax]; pop rbx; ret. This is not a standard frame, so it initializes all the disassembler's
     * tables.
     */
    private static final String CODE = "534887185bc3";

    private final String command;

    WarmUp(String command) {
        this.command = command;
    }

    void start() {
        if (Runtime.getRuntime().availableProcessors() > 1 && !COMMANDS_WITHOUT_MODEL.contains(command)) {
            Thread thread = new Thread(this, "dvalin-warm-up");
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler(this);
            thread.start();
        }
    }

    /** The command encounters the same error and reports it. */
    @Override
    public void uncaughtException(Thread thread, Throwable error) {}

    @Override
    @SuppressWarnings({"ReturnValueIgnored", "CheckReturnValue"})
    public void run() {
        if (COMMANDS_THAT_DISASSEMBLE.contains(command)) {
            byte[] code = HexFormat.of().parseHex(CODE);
            new FrameRepair(Architecture.X86_64).repair(code, code.length, null);
        }
        // A record's hashCode and equals are generated when they are first called.
        ClassRef ref = ClassRef.of("Node");
        Set.of(ref, ref.embedded(), Primitive.INT, Primitive.INT.pointer())
                .contains(ClassRef.of("Node").embedded());
        String.format(Locale.ROOT, "%,d %.1f", 0, 0.0);
        if (command.equals("pdb")) {
            UUID.nameUUIDFromBytes(new byte[0]);
        }
    }
}
