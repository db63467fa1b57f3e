package org.dvalin.unwind.capture;

import static org.dvalin.formats.elf.Elf.*;
import static org.dvalin.formats.elf.Elf.ET_CORE;
import static org.dvalin.formats.elf.Elf.NT_PRPSINFO;
import static org.dvalin.formats.elf.Elf.NT_PRSTATUS;
import static org.dvalin.formats.elf.Elf.PT_LOAD;
import static org.dvalin.formats.elf.Elf.PT_NOTE;
import static org.dvalin.model.X64Register.*;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfNote;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Architecture;
import org.dvalin.model.X64Register;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.DwarfWalker;
import org.dvalin.unwind.RegisterSet;
import org.dvalin.unwind.capture.Capture.ReaderContext;
import org.dvalin.unwind.capture.ProcessDump.StoppedThread;

/** Reads the threads and memory of a Linux core file, as the kernel, gdb or QEMU writes it. */
final class CoreFile {
    // Offsets in elf_prstatus and elf_prpsinfo, which both architectures share.
    private static final int PR_CURSIG = 12;
    private static final int PR_PID = 32;
    private static final int PR_REG = 112;
    private static final int PR_FNAME = 40;

    /** The first fields of {@code user_regs_struct}, which are followed by orig_rax, rip, cs, the flags and rsp. */
    private static final List<X64Register> X86_64_ORDER =
            List.of(R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8, RAX, RCX, RDX, RSI, RDI);

    private static final Map<Integer, String> FATAL_SIGNALS = Map.of(
            3, "SIGQUIT", 4, "SIGILL", 5, "SIGTRAP", 6, "SIGABRT", 7, "SIGBUS", 8, "SIGFPE", 11, "SIGSEGV", 24,
            "SIGXCPU", 25, "SIGXFSZ", 31, "SIGSYS");

    private CoreFile() {}

    static ProcessDump read(ElfFile core, ReaderContext context) {
        if (core.type() != ET_CORE) {
            throw new BadInputException(core.path(), "an ELF file, but not a core file");
        }
        Architecture architecture = core.architecture();
        DumpMemory memory = new DumpMemory(core.bytes());
        List<ElfNote> notes = new ArrayList<>();
        boolean notesTruncated = false;
        for (ProgramHeader segment : core.segments()) {
            if (segment.type() == PT_LOAD) {
                memory.addRegion(segment.address(), segment.offset(), segment.fileSize());
            } else if (segment.type() == PT_NOTE && notes.isEmpty()) {
                notesTruncated |= !readNotes(core.bytes(), segment, notes);
            }
        }
        notes.removeIf(note -> !note.owner().equals("CORE"));
        List<StoppedThread> threads = readThreads(notes, architecture, context);
        if (threads.isEmpty()) {
            throw new BadInputException(
                    core.path(),
                    notesTruncated
                            ? "truncated or corrupt before the registers of its first thread"
                            : "contains no threads");
        }
        if (notesTruncated) {
            context.warnings().accept(core.path() + ": the notes are truncated or corrupt; threads may be missing");
        }
        if (memory.isTruncated()) {
            context.warnings()
                    .accept(core.path() + ": truncated at " + core.bytes().size()
                            + " bytes; the memory after that is missing");
        }
        AddressSpace space = new CoreMappings(core, memory, context).read(notes);
        return new ProcessDump(threads, space, memory, () -> DwarfWalker.forCompleteAddressSpace(architecture));
    }

    /** Adds the complete notes, and returns whether all were complete. */
    private static boolean readNotes(ByteSource file, ProgramHeader segment, List<ElfNote> notes) {
        try {
            long availableSize = Math.min(segment.fileSize(), file.size() - segment.offset());
            ElfNote.readInto(notes, file.slice(file + ": notes", segment.offset(), availableSize), 4);
            return availableSize == segment.fileSize();
        } catch (BadInputException e) {
            return false;
        }
    }

    private static List<StoppedThread> readThreads(
            List<ElfNote> notes, Architecture architecture, ReaderContext context) {
        String name = notes.stream()
                .filter(note -> note.type() == NT_PRPSINFO && note.descriptor().size() >= PR_FNAME + 16)
                .map(note -> note.descriptor().cursor(PR_FNAME).paddedString(16))
                .findFirst()
                .orElse("");
        List<StoppedThread> threads = new ArrayList<>();
        for (ElfNote note : notes) {
            try {
                if (note.type() == NT_PRSTATUS) {
                    Cursor in = note.descriptor().cursor(PR_CURSIG);
                    // The signal is recorded for every thread, but only the first received it.
                    String signal = threads.isEmpty() ? FATAL_SIGNALS.getOrDefault(in.u16(), "") : "";
                    long id = in.seek(PR_PID).u32();
                    threads.add(new StoppedThread(id, name, signal, readRegisters(in.seek(PR_REG), architecture)));
                }
            } catch (BadInputException e) {
                context.warnings().accept(e.getMessage() + "; a thread is missing");
            }
        }
        return threads;
    }

    private static RegisterSet readRegisters(Cursor in, Architecture architecture) {
        RegisterSet registers = new RegisterSet();
        long start = in.position();
        if (architecture == Architecture.AARCH64) {
            registers.reset(in.skip(8L * RegisterSet.COUNT).u64());
            in.seek(start);
            for (int number = 0; number < RegisterSet.COUNT; number++) {
                registers.set(number, in.u64());
            }
        } else {
            registers.reset(in.skip(8L * (X86_64_ORDER.size() + 1)).u64());
            registers.set(RSP.number(), in.skip(16).u64());
            in.seek(start);
            X86_64_ORDER.forEach(register -> registers.set(register.number(), in.u64()));
        }
        return registers;
    }
}
