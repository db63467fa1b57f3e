package org.dvalin.unwind.capture;

import static org.dvalin.formats.elf.Elf.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ElfNote;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.unwind.AddressSpace;
import org.dvalin.unwind.capture.Capture.ReaderContext;
import org.dvalin.unwind.capture.Mapping.Kind;
import org.jspecify.annotations.Nullable;

/** Reads the code mappings of a core's process, and their files. */
final class CoreMappings {
    private static final String DELETED = " (deleted)";
    private static final int PAGE_SIZE = 4096;

    private final ElfFile core;
    private final DumpMemory memory;
    private final ReaderContext context;
    private final TreeMap<Long, ProgramHeader> segments = new TreeMap<>();
    private final Map<Long, Long> auxiliaryVector = new HashMap<>();
    private AddressSpace space = AddressSpace.EMPTY;

    CoreMappings(ElfFile core, DumpMemory memory, ReaderContext context) {
        this.core = core;
        this.memory = memory;
        this.context = context;
    }

    AddressSpace read(List<ElfNote> notes) {
        for (ProgramHeader segment : core.segments()) {
            if (segment.type() == PT_LOAD) {
                segments.put(segment.address(), segment);
                if ((segment.flags() & PF_X) != 0) {
                    load(Mapping.anonymous(segment.address(), segment.address() + segment.memorySize()));
                }
            }
        }
        boolean listsFiles = false;
        for (ElfNote note : notes) {
            try {
                if (note.type() == NT_AUXV) {
                    for (Cursor in = note.descriptor().cursor(); in.hasMore(); ) {
                        auxiliaryVector.put(in.u64(), in.u64());
                    }
                } else if (note.type() == NT_FILE) {
                    loadFiles(note.descriptor());
                    listsFiles = true;
                }
            } catch (BadInputException e) {
                context.warnings().accept(e.getMessage() + "; the files of some code mappings are unknown");
            }
        }
        if (!listsFiles) {
            context.warnings().accept(core.path() + ": lists no mapped files, so shared libraries are unknown");
            loadExecutable();
        }
        loadVdso();
        return space;
    }

    private void loadFiles(ByteSource note) {
        Cursor in = note.cursor();
        int count = in.requireCount(in.u64(), 24);
        long pageSize = in.u64();
        Cursor names = note.cursor(in.position() + 24L * count);
        Map<String, String> buildIds = new HashMap<>();
        for (int i = 0; i < count; i++) {
            long start = in.u64();
            long end = in.u64();
            long offset = in.u64() * pageSize;
            String path = stripDeletedSuffix(names.string());
            if (offset == 0) {
                buildIds.compute(path, (key, old) -> readBuildId(memory.sliceFrom(start)));
            }
            // gdb writes no segment for unmodified file-backed code.
            ProgramHeader segment = segments.get(start);
            if (segment == null || (segment.flags() & PF_X) != 0) {
                load(new Mapping(Kind.ELF, start, end, offset, path, buildIds.get(path), null));
            }
        }
    }

    /** The kernel appends the suffix to the name of a file that was removed or replaced while it was mapped. */
    static String stripDeletedSuffix(String path) {
        return path.endsWith(DELETED) ? path.substring(0, path.length() - DELETED.length()) : path;
    }

    /** QEMU lists no files, but the auxiliary vector has the executable's name and entry point. */
    private void loadExecutable() {
        long entry = auxiliaryVector.getOrDefault((long) AT_ENTRY, 0L);
        Map.Entry<Long, ProgramHeader> text = segments.floorEntry(entry);
        try {
            if (text != null && entry - text.getKey() < text.getValue().memorySize()) {
                long start = text.getKey();
                long name = auxiliaryVector.getOrDefault((long) AT_EXECFN, 0L);
                String path = memory.sliceFrom(name).cursor().string();
                long end = start + text.getValue().memorySize();
                load(new Mapping(Kind.ELF_BY_ENTRY, start, end, entry - start, path, null, null));
            }
        } catch (BadInputException e) {
            context.warnings().accept(core.path() + ": the name of the executable is missing");
        }
    }

    private void loadVdso() {
        long start = auxiliaryVector.getOrDefault((long) AT_SYSINFO_EHDR, 0L);
        ByteSource image = memory.sliceFrom(start);
        if (ElfFile.isElf(image)) {
            load(new Mapping(Kind.ELF, start, start + image.size(), 0, "[vdso]", null, image));
        }
    }

    private void load(Mapping mapping) {
        if (mapping.start() < mapping.end()) {
            space = space.load(mapping.start(), mapping.end(), context.modules().apply(mapping));
        }
    }

    /** Reads the build id from the first page of a mapped ELF file, which a core includes for this purpose. */
    private static @Nullable String readBuildId(ByteSource mapped) {
        try {
            ByteSource page = mapped.slice(mapped.name(), 0, Math.min(PAGE_SIZE, mapped.size()))
                    .loadIntoMemory();
            if (!ElfFile.isElf(page)) {
                return null;
            }
            Cursor table = page.cursor(page.cursor(32).u64());
            List<ProgramHeader> segments = new ArrayList<>();
            for (int remaining = page.cursor(56).u16();
                    remaining > 0 && table.remaining() >= ProgramHeader.SIZE;
                    remaining--) {
                segments.add(ProgramHeader.read(table));
            }
            return ElfNote.findBuildId(page, segments);
        } catch (BadInputException e) {
            // The file is then matched by path only, with a warning.
            return null;
        }
    }
}
