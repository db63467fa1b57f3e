package org.dvalin.writer.macho.object;

import static org.dvalin.formats.macho.MachO.*;

import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dvalin.emitter.Emission;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.formats.macho.MachOFile.SymbolEntry;
import org.dvalin.model.Address;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.FrameDescription;
import org.dvalin.model.LiveRanges;
import org.dvalin.model.Location;
import org.dvalin.model.ModelException;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.writer.dwarf.DwarfEncoder;
import org.dvalin.writer.dwarf.FrameEncoder;
import org.dvalin.writer.dwarf.RelocationSink;
import org.dvalin.writer.dwarf.SectionBuffers;

/**
 * Adds DWARF and frames to an object. Readers do not apply the relocations of a Mach-O object's debug sections, so each
 * field holds the address that its target has in the object.
 */
final class MachODebugSections implements RelocationSink {
    private static final int S_ATTR_DEBUG = 0x02000000;

    /** {@code S_COALESCED | S_ATTR_NO_TOC | S_ATTR_STRIP_STATIC_SYMS | S_ATTR_LIVE_SUPPORT}. */
    private static final int EH_FRAME_FLAGS = 0x6800000b;

    private static final String EH_FRAME = "__eh_frame";
    private static final String ALTERNATIVE = "; attach the debug info after the link instead";

    private final MachOFile object;
    private final ObjectExtender extender;
    private final Map<String, SymbolEntry> symbols = new HashMap<>();
    private final Map<DebugSection, RelocationTable> relocations = new EnumMap<>(DebugSection.class);

    MachODebugSections(MachOFile object, ObjectExtender extender) {
        this.object = object;
        this.extender = extender;
        for (SymbolEntry symbol : object.readSymbols()) {
            if ((symbol.type() & (N_STAB | N_TYPE)) == N_SECT) {
                symbols.put(symbol.name(), symbol);
            }
        }
    }

    void addAll(Emission emission, SectionBuffers buffers) throws IOException {
        List<Code> code = emission.program().code();
        // dsymutil does not relocate this global's address in the expressions of types.
        if (emission.program().globals().stream()
                .anyMatch(global -> global.name().equals(ReferenceEncoding.BASE_GLOBAL))) {
            throw new ModelException(
                    ReferenceEncoding.BASE_GLOBAL, "a Mach-O object cannot have this global" + ALTERNATIVE);
        }
        CodeColumns columns = new CodeColumns();
        for (Code range : code) {
            requireOwnSymbol(range);
            emission.unpack(range, columns);
            rejectAddressLocations(range, columns.liveRanges());
        }
        // An object has one __eh_frame, and a function has one unwind entry.
        boolean hasUnwindInfo = object.sections().stream()
                .anyMatch(section ->
                        section.name().equals(EH_FRAME) || section.name().equals("__compact_unwind"));
        FrameEncoder ehFrame = addFrames(FrameEncoder.machOEhFrame(), code);
        if (!hasUnwindInfo && !ehFrame.fdes().isEmpty()) {
            // The linker parses this section, and finds each function by its address in the object.
            ByteSource bytes =
                    ehFrame.resolveAddresses(extender.getNextAddress()).bytes().asSource(EH_FRAME);
            extender.addSection("__TEXT", EH_FRAME, EH_FRAME_FLAGS, bytes, new RelocationTable());
        }
        buffers.getBuffer(DebugSection.FRAME)
                .append(addFrames(FrameEncoder.debugFrame(), code)
                        .resolveAddresses(0)
                        .bytes());
        DwarfEncoder.forObjectFile(this).withoutSiblings().encode(emission, buffers, (unit, offset, size) -> {});
        for (DebugSection section : buffers.listNonEmptySections()) {
            extender.addSection(
                    DWARF_SEGMENT,
                    toSectionName(section.sectionName()),
                    S_ATTR_DEBUG,
                    buffers.getBuffer(section).getContents(),
                    getRelocations(section));
        }
    }

    private FrameEncoder addFrames(FrameEncoder encoder, List<Code> code) {
        for (Code range : code) {
            FrameDescription frame = range.frame();
            if (frame != null) {
                Address address =
                        range.address().resolve(name -> requireSymbol(name).value());
                encoder.add(address, range.size(), frame);
            }
        }
        return encoder;
    }

    /** dsymutil silently drops a function unless its {@code DW_AT_low_pc} is the address of a symbol. */
    private void requireOwnSymbol(Code range) {
        String name = range.address().symbol();
        if (name == null || range.address().offset() != 0 || range.partOf() != null) {
            throw new ModelException(
                    range, "in a Mach-O object, a method must be one range that starts at a symbol" + ALTERNATIVE);
        }
        SymbolEntry symbol = requireSymbol(name);
        if (!object.containsCode(symbol.value(), range.size())) {
            throw new ModelException(range, "its " + range.size() + " bytes are not in the code of " + object.path());
        }
    }

    /** dsymutil moves an address in a local variable's location with the function, and not with its own symbol. */
    private static void rejectAddressLocations(Code range, LiveRanges live) {
        for (int i = 0; i < live.count(); i++) {
            Location location =
                    live.location(i) instanceof Location.Decoded decoded ? decoded.stored() : live.location(i);
            if (location instanceof Location.AtAddress || location instanceof Location.AddressOf) {
                throw new ModelException(
                        range, "in a Mach-O object, a variable's location must not contain an address" + ALTERNATIVE);
            }
        }
    }

    private SymbolEntry requireSymbol(String name) {
        SymbolEntry symbol = symbols.get(name);
        if (symbol == null) {
            throw new ModelException(name, "unknown symbol: " + object.path() + " does not define it");
        }
        return symbol;
    }

    private RelocationTable getRelocations(DebugSection section) {
        return relocations.computeIfAbsent(section, key -> new RelocationTable());
    }

    @Override
    public long addSymbolReference(DebugSection section, long offset, String name, long addend) {
        SymbolEntry symbol = requireSymbol(name);
        getRelocations(section).addAddress(offset, symbol.section());
        return symbol.value() + addend;
    }

    /** Debug sections are not concatenated by the linker, so their offsets need no relocation. */
    @Override
    public long addSectionReference(DebugSection section, long offset, DebugSection target, long addend) {
        return addend;
    }
}
