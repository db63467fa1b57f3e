package org.dvalin.formats.macho;

import static org.dvalin.formats.macho.MachO.CPU_TYPE_ARM64;
import static org.dvalin.formats.macho.MachO.CPU_TYPE_X86_64;
import static org.dvalin.formats.macho.MachO.LC_DYLD_CHAINED_FIXUPS;
import static org.dvalin.formats.macho.MachO.LC_SEGMENT_64;
import static org.dvalin.formats.macho.MachO.LC_SYMTAB;
import static org.dvalin.formats.macho.MachO.LC_UUID;
import static org.dvalin.formats.macho.MachO.MH_MAGIC_64;
import static org.dvalin.formats.macho.MachO.S_ATTR_PURE_INSTRUCTIONS;
import static org.dvalin.formats.macho.MachO.S_ATTR_SOME_INSTRUCTIONS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.formats.io.InputFile;
import org.dvalin.formats.io.InterningStringTable;
import org.dvalin.model.Architecture;
import org.jspecify.annotations.Nullable;

/** The load commands of a 64-bit little-endian Mach-O file, or of one slice of a universal binary. */
public final class MachOFile implements Closeable {
    private static final int HEADER_SIZE = 32;
    private static final int SECTION_SIZE = 80;
    private static final int SYMBOL_SIZE = 16;
    private static final int NAME_SIZE = 16;

    /** The fields of a {@code mach_header_64} that do not depend on the load commands. */
    public record Header(int cpuType, int cpuSubtype, int fileType, int flags) {}

    /** A load command, whose {@code body} follows {@code cmd} and {@code cmdsize}. */
    public record LoadCommand(int type, ByteSource body) {}

    /** A {@code segment_command_64}. */
    public record SegmentCommand(String name, long address, long fileOffset, long fileSize, int protection) {}

    /** A {@code section_64}. */
    public record SectionEntry(String name, long address, long size, long fileOffset, int flags) {
        public boolean isExecutable() {
            return (flags & (S_ATTR_PURE_INSTRUCTIONS | S_ATTR_SOME_INSTRUCTIONS)) != 0;
        }

        /** Returns whether all {@code length} bytes at {@code start} are in this section. */
        public boolean contains(long start, long length) {
            return start >= address && start - address <= size - length;
        }
    }

    /** An {@code nlist_64}, with its name resolved. */
    public record SymbolEntry(String name, int type, int section, long value) {}

    private final Path path;
    private final Closeable file;
    private final ByteSource bytes;
    private final Architecture architecture;
    private final Header fileHeader;
    private final List<LoadCommand> loadCommands = new ArrayList<>();
    private final List<SegmentCommand> segments = new ArrayList<>();
    private final List<SectionEntry> sections = new ArrayList<>();
    private @Nullable ByteSource symbolCommand;
    private @Nullable ByteSource chainedFixups;
    private @Nullable String uuid;

    private MachOFile(Path path, Closeable file, ByteSource content, @Nullable Architecture slice) {
        this.path = path;
        this.file = file;
        bytes = UniversalHeader.isUniversal(content) ? UniversalHeader.selectSlice(content, slice) : content;
        Cursor header = slice("Mach-O header", 0, HEADER_SIZE).cursor();
        Architecture cpu = header.i32() == MH_MAGIC_64 ? toArchitecture(header.i32()) : null;
        if (cpu == null) {
            throw new BadInputException(path, "only 64-bit Mach-O files for x86-64 and AArch64 are supported");
        }
        architecture = cpu;
        fileHeader = new Header(
                header.seek(4).i32(), header.i32(), header.i32(), header.skip(8).i32());
        long commandCount = header.seek(16).u32();
        ByteSource commands = slice("load commands", HEADER_SIZE, header.u32());
        Cursor in = commands.cursor();
        for (long index = 0; index < commandCount; index++) {
            int type = in.i32();
            long size = in.u32() - 8;
            readCommand(type, commands.slice(path + ": load command " + index, in.position(), size));
            in.skip(size);
        }
    }

    /**
     * Opens a file.
     *
     * @param path the file
     * @param slice the slice to select from a universal binary; may be null if it has only one
     * @return the open file, which the caller closes
     * @throws BadInputException if the load commands are corrupt, or {@code slice} does not select one slice
     * @throws IOException if the file cannot be read
     */
    public static MachOFile open(Path path, @Nullable Architecture slice) throws IOException {
        InputFile file = InputFile.open(path);
        try {
            return new MachOFile(path, file, file.bytes(), slice);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Parses a file with one architecture from {@code content}, which the caller keeps valid. */
    public static MachOFile parse(Path path, ByteSource content) {
        return new MachOFile(path, () -> {}, content, null);
    }

    public static boolean isMachO(ByteSource bytes) {
        return (bytes.size() >= 4 && bytes.cursor().i32() == MH_MAGIC_64) || UniversalHeader.isUniversal(bytes);
    }

    /** Returns the architecture of the file {@code path}, or those of its supported slices if it is universal. */
    public static List<Architecture> listArchitectures(Path path) throws IOException {
        try (InputFile file = InputFile.open(path)) {
            if (UniversalHeader.isUniversal(file.bytes())) {
                return UniversalHeader.listArchitectures(file.bytes());
            }
            return List.of(parse(path, file.bytes()).architecture);
        }
    }

    static @Nullable Architecture toArchitecture(int cpuType) {
        return switch (cpuType) {
            case CPU_TYPE_X86_64 -> Architecture.X86_64;
            case CPU_TYPE_ARM64 -> Architecture.AARCH64;
            default -> null;
        };
    }

    private void readCommand(int type, ByteSource body) {
        loadCommands.add(new LoadCommand(type, body));
        Cursor in = body.cursor();
        switch (type) {
            case LC_SEGMENT_64 -> readSegment(in);
            case LC_SYMTAB -> symbolCommand = body;
            case LC_UUID -> uuid = HexFormat.of().formatHex(in.bytes(16));
            case LC_DYLD_CHAINED_FIXUPS -> chainedFixups = slice("chained fixups", in.u32(), in.u32());
            default -> {}
        }
    }

    private void readSegment(Cursor in) {
        segments.add(new SegmentCommand(
                in.paddedString(NAME_SIZE),
                in.u64(),
                in.skip(8).u64(),
                in.u64(),
                in.skip(4).i32()));
        int sectionCount = in.requireCount(in.u32(), SECTION_SIZE);
        in.skip(4);
        for (int i = 0; i < sectionCount; i++) {
            sections.add(new SectionEntry(
                    in.paddedString(NAME_SIZE),
                    in.skip(NAME_SIZE).u64(),
                    in.u64(),
                    in.u32(),
                    in.skip(12).i32()));
            in.skip(12);
        }
    }

    public Path path() {
        return path;
    }

    /** Returns the file or the selected slice. File offsets are relative to it. */
    public ByteSource bytes() {
        return bytes;
    }

    public Architecture architecture() {
        return architecture;
    }

    public Header header() {
        return fileHeader;
    }

    public List<LoadCommand> commands() {
        return Collections.unmodifiableList(loadCommands);
    }

    public List<SegmentCommand> segments() {
        return Collections.unmodifiableList(segments);
    }

    public List<SectionEntry> sections() {
        return Collections.unmodifiableList(sections);
    }

    /** Returns whether all {@code size} bytes at {@code address} are in one section of instructions. */
    public boolean containsCode(long address, long size) {
        return sections.stream().anyMatch(section -> section.isExecutable() && section.contains(address, size));
    }

    /** Returns the content of {@code LC_UUID} in hexadecimal, or null. */
    public @Nullable String uuid() {
        return uuid;
    }

    /** Reads the symbol table. */
    public List<SymbolEntry> readSymbols() {
        List<SymbolEntry> symbols = new ArrayList<>();
        if (symbolCommand != null) {
            Cursor command = symbolCommand.cursor();
            Cursor in = slice("symbol table", command.u32(), command.u32() * SYMBOL_SIZE)
                    .cursor();
            InterningStringTable names = new InterningStringTable(
                    slice("string table", command.u32(), command.u32()).loadIntoMemory());
            while (in.hasMore()) {
                symbols.add(new SymbolEntry(
                        names.getString(in.u32()), in.u8(), in.u8(), in.skip(2).u64()));
            }
        }
        return symbols;
    }

    /** Returns the pointer at {@code offset} in {@code segments().get(segmentIndex)}, with a chained fixup applied. */
    public long readPointer(int segmentIndex, long offset) {
        SegmentCommand segment = segments.get(segmentIndex);
        ByteSource content = slice(segment.name(), segment.fileOffset(), segment.fileSize());
        if (chainedFixups == null) {
            return content.cursor(offset).u64();
        }
        long imageBase = segments.stream()
                .filter(candidate -> candidate.fileOffset() == 0 && candidate.fileSize() != 0)
                .mapToLong(SegmentCommand::address)
                .findFirst()
                .orElse(0);
        return ChainedFixups.readPointer(chainedFixups, segmentIndex, content, offset, imageBase);
    }

    private ByteSource slice(String name, long offset, long size) {
        return bytes.slice(path + ": " + name, offset, size);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
