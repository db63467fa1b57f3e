package org.dvalin.writer.elf.object;

import static org.dvalin.formats.elf.Elf.*;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.io.Cursor;
import org.dvalin.model.Address;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.writer.elf.dwarf.DwarfSections;
import org.dvalin.writer.elf.dwarf.Relocation;
import org.dvalin.writer.elf.frame.FrameTable;

/** Adds DWARF and call frame information to an object, with their relocations. */
final class ElfDebugSectionWriter {
    private static final String EH_FRAME = ".eh_frame";

    private final ElfObjectBuilder object;
    private final ObjectSymbols symbols;

    /** An offset in a section of this object. {@code section} is 0 for an address outside the object. */
    private record SectionOffset(int section, long offset) {}

    ElfDebugSectionWriter(ElfObjectBuilder object) {
        this.object = object;
        symbols = object.symbols;
    }

    /** Checks that each code range is completely inside this object and overlaps no other. */
    void requireCode(List<Code> code, String codeSource) {
        Map<Integer, List<Code>> bySection = new TreeMap<>();
        for (Code range : code) {
            SectionOffset position = resolveSectionOffset(range.address());
            if (position.section == 0) {
                String symbol = range.address().symbol();
                throw new ModelException(
                        range,
                        symbol == null
                                ? "code in an object needs a symbol, not a constant address"
                                : "unknown symbol: " + codeSource + " has no code named " + symbol);
            }
            if (position.offset + range.size()
                    > object.section(position.section).size()) {
                throw new ModelException(range, "its " + range.size() + " bytes run past the end of its section");
            }
            bySection
                    .computeIfAbsent(position.section, first -> new ArrayList<>())
                    .add(range);
        }
        bySection.values().forEach(this::requireNoOverlaps);
    }

    /** The model cannot check this, since it does not know the distance between two symbols. */
    private void requireNoOverlaps(List<Code> ranges) {
        ranges.sort(Comparator.comparingLong(range -> resolveSectionOffset(range.address()).offset));
        for (int i = 1; i < ranges.size(); i++) {
            Code previous = ranges.get(i - 1);
            Code range = ranges.get(i);
            range.requireAfter(
                    previous,
                    resolveSectionOffset(range.address()).offset - resolveSectionOffset(previous.address()).offset);
        }
    }

    void addDwarf(DwarfSections dwarf) throws IOException {
        Map<DebugSection, ObjectSection> added = new EnumMap<>(DebugSection.class);
        // Strings are not marked SHF_MERGE. They are already distinct, and GNU ld would merge their suffixes, which
        // takes time and makes llvm-dwarfdump reject their offsets.
        for (DebugSection kind : dwarf.sections()) {
            added.put(kind, object.addSection(kind.sectionName(), SHT_PROGBITS, 0, 1, 0, dwarf.content(kind)));
        }
        added.forEach((kind, section) -> {
            for (Relocation relocation : dwarf.relocations(kind)) {
                if (relocation instanceof Relocation.ToSymbol to) {
                    relocate(section, to.offset(), RelocationKind.ADDRESS, new Address(to.symbol(), to.addend()));
                } else if (relocation instanceof Relocation.ToSection to) {
                    int target = symbols.getSectionSymbol(
                            Objects.requireNonNull(added.get(to.section())).index());
                    object.addRelocation(section, to.offset(), RelocationKind.SECTION_OFFSET, target, to.addend());
                }
            }
        });
    }

    void addDebugFrame(List<Code> code) {
        FrameTable table = FrameTable.debugFrame().addAll(code);
        if (table.entries().isEmpty()) {
            return;
        }
        String name = DebugSection.FRAME.sectionName();
        ObjectSection section =
                object.addSection(name, SHT_PROGBITS, 0, 8, 0, table.bytes().asSource(name));
        int start = symbols.getSectionSymbol(section.index());
        for (FrameTable.Entry entry : table.entries()) {
            object.addRelocation(section, entry.cieField(), RelocationKind.SECTION_OFFSET, start, entry.cie());
            if (entry.address().symbol() == null) {
                table.bytes().setU64(entry.addressField(), entry.address().offset());
            } else {
                relocate(section, entry.addressField(), RelocationKind.ADDRESS, entry.address());
            }
        }
    }

    /** Adds FDEs to {@code .eh_frame} for the code in this object, except where the backend has emitted one. */
    void addEhFrame(List<Code> code) {
        ObjectSection section = object.findSection(EH_FRAME);
        Set<SectionOffset> described = new HashSet<>();
        if (section != null) {
            for (ObjectSection.Rela rela : object.readInputRelocations(section.index())) {
                described.add(new SectionOffset(
                        symbols.getSectionIndex(rela.symbol()), symbols.getValue(rela.symbol()) + rela.addend()));
            }
        }
        FrameTable table = FrameTable.ehFrame()
                .addAll(code.stream()
                        .filter(range -> !described.contains(resolveSectionOffset(range.address())))
                        .toList());
        if (table.entries().isEmpty()) {
            return;
        }
        if (section == null) {
            section = object.addSection(EH_FRAME, SHT_PROGBITS, SHF_ALLOC, 8, 0, ByteSource.empty(EH_FRAME));
        }
        dropTerminator(section);
        long start = section.size();
        section.parts.add(table.bytes().asSource(EH_FRAME));
        for (FrameTable.Entry entry : table.entries()) {
            relocate(section, start + entry.addressField(), RelocationKind.PC_RELATIVE, entry.address());
        }
    }

    /** Readers stop at a zero-length terminator (LSB 10.6.1), and would miss the appended FDEs. */
    private static void dropTerminator(ObjectSection section) {
        ByteSource bytes = section.parts.get(0);
        for (Cursor in = bytes.cursor(); in.hasMore(); ) {
            long length = in.u32();
            if (length == 0) {
                section.setContent(bytes.slice(bytes.name(), 0, in.position() - Integer.BYTES));
                return;
            }
            in.skip(length);
        }
    }

    /**
     * Prevents {@code --gc-sections} from discarding code that ends more than {@code limit} bytes from its base.
     * Linkers retain the debug info of discarded code, and resolve that base to address 0.
     */
    void retainCode(List<Code> code, long limit) {
        Set<Integer> retainedSymbols = new LinkedHashSet<>();
        for (Code range : code) {
            String symbol = range.address().symbol();
            SectionOffset position = resolveSectionOffset(range.address());
            // A section group may be discarded for its copy in another object, and then no retained section may
            // reference it.
            boolean inGroup = (object.section(position.section).header.flags() & SHF_GROUP) != 0;
            if (symbol != null && !inGroup && position.offset + range.size() > limit) {
                retainedSymbols.add(
                        position.section != 0
                                ? symbols.getSectionSymbol(position.section)
                                : symbols.findOrDeclare(symbol));
            }
        }
        if (!retainedSymbols.isEmpty()) {
            ByteSource placeholder = new ByteSink().u64(0).asSource("anchor");
            ObjectSection anchor =
                    object.addSection(".rodata.dvalin", SHT_PROGBITS, SHF_ALLOC | SHF_GNU_RETAIN, 1, 0, placeholder);
            retainedSymbols.forEach(symbol -> object.addRelocation(anchor, 0, RelocationKind.NONE, symbol, 0));
        }
    }

    /** Code in this object is referenced by section symbol, so that another definition cannot preempt it. */
    private void relocate(ObjectSection section, long offset, RelocationKind kind, Address target) {
        SectionOffset position = resolveSectionOffset(target);
        int symbol = position.section != 0
                ? symbols.getSectionSymbol(position.section)
                : symbols.findOrDeclare(Objects.requireNonNull(target.symbol()));
        object.addRelocation(section, offset, kind, symbol, position.offset);
    }

    private SectionOffset resolveSectionOffset(Address address) {
        int symbol = address.symbol() == null ? ObjectSymbols.NONE : symbols.find(address.symbol());
        int section = symbol == ObjectSymbols.NONE ? 0 : symbols.getSectionIndex(symbol);
        return (object.section(section).header.flags() & SHF_EXECINSTR) != 0 && section != 0
                ? new SectionOffset(section, symbols.getValue(symbol) + address.offset())
                : new SectionOffset(0, address.offset());
    }
}
