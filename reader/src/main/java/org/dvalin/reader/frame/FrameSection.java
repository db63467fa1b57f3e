package org.dvalin.reader.frame;

import static org.dvalin.formats.dwarf.CallFrames.*;
import static org.dvalin.formats.elf.Elf.PT_LOAD;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.dwarf.InitialLength;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.reader.section.ElfSections;
import org.jspecify.annotations.Nullable;

/**
 * The CIEs and FDEs of a linked file's {@code .eh_frame} (LSB 10.6.1) or {@code .debug_frame} (DWARF 5 section 6.4.1).
 * Thread-safe.
 *
 * <pre>{@code
 * FrameSection section = FrameSection.ofEhFrame(elf);
 * CfiInterpreter rows = section.createInterpreter();
 * for (Fde fde : section.readFdes()) {
 *     for (rows.start(fde); rows.next(); ) {
 *         use(rows.address(), rows.end(), rows.cfaRegister(), rows.cfaOffset());
 *     }
 * }
 * }</pre>
 */
public final class FrameSection {

    private static final long IS_CIE = Long.MIN_VALUE;

    private final ByteSource bytes;
    private final long address;
    private final boolean isEhFrame;
    private final Map<Long, Cie> cies = new ConcurrentHashMap<>();

    private FrameSection(ByteSource bytes, long address, boolean isEhFrame) {
        this.bytes = bytes;
        this.address = address;
        this.isEhFrame = isEhFrame;
    }

    /** An {@code .eh_frame} that is loaded at {@code address}. */
    public static FrameSection ofEhFrame(ByteSource bytes, long address) {
        return new FrameSection(bytes, address, true);
    }

    /** A file's {@code .eh_frame}, located through the program headers if there are no sections; empty if absent. */
    public static FrameSection ofEhFrame(ElfFile elf) {
        SectionHeader section = elf.findSection(".eh_frame");
        if (section != null) {
            return ofEhFrame(elf.getContents(section).loadIntoMemory(), section.address());
        }
        String name = elf.path() + ": .eh_frame";
        EhFrameHeader header = elf.sections().isEmpty() ? EhFrameHeader.of(elf) : null;
        if (header != null) {
            for (ProgramHeader segment : elf.segments()) {
                long start = header.ehFrameAddress() - segment.address();
                if (segment.type() == PT_LOAD && start >= 0 && start < segment.fileSize()) {
                    ByteSource rest = elf.bytes().slice(name, segment.offset() + start, segment.fileSize() - start);
                    return ofEhFrame(rest, header.ehFrameAddress());
                }
            }
        }
        return ofEhFrame(ByteSource.empty(name), 0);
    }

    public static FrameSection ofDebugFrame(ByteSource bytes) {
        return new FrameSection(bytes, 0, false);
    }

    /** A file's {@code .debug_frame}; empty if there is none. */
    public static FrameSection ofDebugFrame(ElfFile elf) {
        return ofDebugFrame(ElfSections.readSection(elf, ".debug_frame").loadIntoMemory());
    }

    public ByteSource bytes() {
        return bytes;
    }

    /** The section's load address; zero for {@code .debug_frame}. */
    public long address() {
        return address;
    }

    /** Whether this is {@code .eh_frame}. */
    public boolean isLoaded() {
        return isEhFrame;
    }

    /** Creates an interpreter for this section's FDEs, for use by one thread. */
    public CfiInterpreter createInterpreter() {
        return new CfiInterpreter(this);
    }

    /** All the FDEs, in the order of the section. */
    public List<Fde> readFdes() {
        List<Fde> fdes = new ArrayList<>();
        Cursor in = bytes.cursor();
        // A length of zero ends .eh_frame, and is padding in .debug_frame.
        for (long offset = 0; offset <= bytes.size() - 4; ) {
            if (in.limit(bytes.size()).seek(offset).i32() == 0) {
                if (isEhFrame) {
                    break;
                }
                offset += 4;
                continue;
            }
            Fde fde = readFde(in.seek(offset));
            if (fde != null) {
                fdes.add(fde);
            }
            offset = in.limit();
        }
        return fdes;
    }

    public Fde readFdeAt(long offset) {
        Fde fde = readFde(bytes.cursor(offset));
        if (fde == null) {
            throw new BadInputException(bytes, offset, "expected an FDE, found a CIE");
        }
        return fde;
    }

    private @Nullable Fde readFde(Cursor in) {
        long offset = in.position();
        long cieOffset = readEntryHeader(in);
        if (cieOffset == IS_CIE) {
            return null;
        }
        Cie cie = cies.get(cieOffset);
        if (cie == null) {
            Cie parsed = readCie(cieOffset);
            cie = cies.putIfAbsent(cieOffset, parsed);
            cie = cie == null ? parsed : cie;
        }
        long addressField = in.position();
        long start = EncodedPointers.readAddress(in, cie.addressEncoding(), address);
        long size = EncodedPointers.readRawValue(in, cie.addressEncoding());
        long lsdaField = Fde.NO_FIELD;
        if (cie.augmented()) {
            long length = in.uleb();
            lsdaField = cie.lsdaEncoding() == DW_EH_PE_omit || length == 0 ? Fde.NO_FIELD : in.position();
            in.skip(length);
        }
        if (size < 0) {
            throw new BadInputException(bytes, offset, "an FDE covers a negative number of bytes");
        }
        return new Fde(cie, start, size, offset, addressField, lsdaField, in.position(), in.limit());
    }

    /** Limits the cursor to the current CIE or FDE, and returns the FDE's CIE offset or {@link #IS_CIE}. */
    private long readEntryHeader(Cursor in) {
        InitialLength length = InitialLength.read(in);
        long field = in.limit(length.end()).position();
        if (isEhFrame) {
            long distance = in.u32();
            return distance == 0 ? IS_CIE : field - distance;
        }
        long id = in.unsigned(length.offsetSize());
        return id == -1L >>> Long.SIZE - Byte.SIZE * length.offsetSize() ? IS_CIE : id;
    }

    private Cie readCie(long offset) {
        Cursor in = bytes.cursor(offset);
        if (readEntryHeader(in) != IS_CIE) {
            throw new BadInputException(bytes, offset, "expected a CIE, found an FDE");
        }
        int version = in.u8();
        if (version != 1 && version != 3 && version != 4) {
            throw in.error("unknown CIE version " + version);
        }
        String augmentation = in.string();
        boolean augmented = augmentation.startsWith("z");
        if (!augmented && !augmentation.isEmpty() && !augmentation.equals("S")) {
            throw in.error("unknown CIE augmentation");
        }
        if (version == 4 && (in.u8() != 8 || in.u8() != 0)) {
            throw in.error("only 8-byte addresses without segments are supported");
        }
        long codeAlignment = in.uleb();
        long dataAlignment = in.sleb();
        long returnAddress = version == 1 ? in.u8() : in.uleb();
        if (returnAddress < 0 || returnAddress >= CfiInterpreter.MAX_REGISTER_COUNT) {
            throw in.error("the return address is in an unknown register");
        }
        long dataSize = augmented ? in.requireCount(in.uleb(), 1) : 0;
        long instructions = in.position() + dataSize;
        int addressEncoding = DW_EH_PE_absptr;
        int lsdaEncoding = DW_EH_PE_omit;
        int personalityEncoding = DW_EH_PE_omit;
        long personalityField = Fde.NO_FIELD;
        for (int i = 1; i < augmentation.length(); i++) {
            switch (augmentation.charAt(i)) {
                case 'R' -> addressEncoding = in.u8();
                case 'L' -> lsdaEncoding = in.u8();
                case 'P' -> {
                    personalityEncoding = in.u8();
                    personalityField = in.position();
                    EncodedPointers.readRawValue(in, personalityEncoding);
                }
                // A signal frame, and AArch64's second signing key and tagged stack, have no data.
                case 'S', 'B', 'G' -> {}
                default -> throw in.error("unknown CIE augmentation");
            }
        }
        return new Cie(
                offset,
                instructions,
                in.limit(),
                codeAlignment,
                dataAlignment,
                (int) returnAddress,
                augmented,
                augmentation.contains("S"),
                addressEncoding,
                lsdaEncoding,
                personalityEncoding,
                personalityField);
    }
}
