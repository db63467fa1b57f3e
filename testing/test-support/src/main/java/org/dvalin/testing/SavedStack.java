package org.dvalin.testing;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.model.X64Register;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.CodeModule;
import org.dvalin.unwind.FrameTable;
import org.dvalin.unwind.RegisterSet;
import org.dvalin.unwind.StackCopy;
import org.dvalin.unwind.StackTrace;
import org.dvalin.unwind.WalkEnd;
import org.dvalin.unwind.Walker;

/** The stack that {@code stacks/deep.c} saved, with libunwind's frames for it and the measured unwind times. */
public final class SavedStack implements Closeable {
    private final List<ElfFile> files = new ArrayList<>();
    private final Map<String, Double> nanosPerFrame = new HashMap<>();
    private final List<Long> addresses = new ArrayList<>();
    private final RegisterSet registers = new RegisterSet();
    private final StackCopy memory = new StackCopy();
    private AddressSpace space = AddressSpace.EMPTY;

    /**
     * Builds and runs the program, which times each unwinder for {@code milliseconds}. Returns its output directory.
     */
    public static Path record(boolean framePointers, int milliseconds) {
        Path directory = TempFiles.createDirectory();
        Path program = directory.resolve("deep");
        String frames = framePointers ? "-fno-omit-frame-pointer" : "-fomit-frame-pointer";
        Tool.of("gcc", "-O2", frames, Project.resolveResource("stacks/deep.c"), "-o", program, "-lunwind")
                .runForOutput();
        Tool.of(program, directory.resolve("stack"), milliseconds)
                .outputTo(directory.resolve("report"))
                .runForOutput();
        return directory;
    }

    public SavedStack(Path directory) throws IOException {
        for (String line : Files.readAllLines(directory.resolve("report"))) {
            String[] fields = line.split(" ", 5);
            switch (fields[0]) {
                case "time" -> nanosPerFrame.put(fields[1], Double.valueOf(fields[2]));
                case "caller" -> addresses.add(Long.valueOf(fields[1]));
                case "module" -> loadModule(fields);
                default -> {
                    long stackPointer = Long.parseLong(fields[2]);
                    registers.reset(Long.parseLong(fields[1])).set(X64Register.RSP.number(), stackPointer);
                    registers.set(X64Register.RBP.number(), Long.parseLong(fields[3]));
                    addresses.add(registers.pc());
                    byte[] stack = Files.readAllBytes(directory.resolve("stack"));
                    memory.wrap(stackPointer, stack, stack.length);
                }
            }
        }
    }

    private void loadModule(String[] fields) throws IOException {
        if (fields[4].startsWith("/")) {
            ElfFile file = ElfFile.open(Path.of(fields[4]));
            files.add(file);
            FrameTable table = FrameTable.of(file, null, error -> {
                throw error;
            });
            CodeModule module = CodeModule.of(Long.parseLong(fields[3]), table);
            space = space.load(Long.parseLong(fields[1]), Long.parseLong(fields[2]), module);
        }
    }

    public WalkEnd walk(Walker walker, StackTrace trace) {
        return walker.walk(space, registers, memory, trace);
    }

    /** Returns the frame addresses that libunwind found. */
    public long[] getAddresses() {
        return addresses.stream().mapToLong(Long::longValue).toArray();
    }

    /** Returns the time per frame of {@code unwinder}: {@code unw_step}, {@code unw_backtrace} or {@code backtrace}. */
    public double getNanosPerFrame(String unwinder) {
        return nanosPerFrame.getOrDefault(unwinder, Double.NaN);
    }

    @Override
    public void close() throws IOException {
        for (ElfFile file : files) {
            file.close();
        }
    }
}
