package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.DebugSection.*;
import static org.dvalin.formats.dwarf.Dwarf.*;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.ScopeRanges;
import org.dvalin.emitter.Unit;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.Code;
import org.dvalin.model.CodeColumns;
import org.dvalin.model.Type;
import org.jspecify.annotations.Nullable;

/** Encodes compile units (DWARF 5 section 7.5.1.1), each in one pass. One per thread. */
final class UnitEncoder {
    private static final int BYTES_PER_CALL = 24;

    /** The variations that a container requests through {@link DwarfEncoder}. */
    record Options(boolean collectsNamedDies, boolean writesSiblings) {
        static final Options DEFAULT = new Options(false, true);
    }

    private final Emission emission;
    private final Options options;
    private final DeclarationCache cache;
    private final @Nullable ToLongFunction<String> symbols;
    private final AbbreviationBuilder abbreviations = new AbbreviationBuilder();
    private final @Nullable HeapBase heapBase;
    private final MethodDieTable methods;
    private final ScopeRanges ranges = new ScopeRanges();
    private final List<CodeColumns> columns = new ArrayList<>();

    UnitEncoder(Emission emission, DeclarationCache cache, @Nullable ToLongFunction<String> symbols, Options options) {
        this.options = options;
        this.cache = cache;
        this.emission = emission;
        this.symbols = symbols;
        heapBase = HeapBase.find(emission.program());
        methods = new MethodDieTable(emission.program().methodCount());
    }

    EncodedUnit encode(Unit unit) {
        methods.clear();
        long callCount = 0;
        for (Code code : unit.code()) {
            emission.forEachCallee(code, methods::markInlined);
            callCount += code.inlineCount();
        }
        SectionContribution info = new SectionContribution((int) Math.min(1 << 24, 512 + BYTES_PER_CALL * callCount));
        AddressEncoder addresses = new AddressEncoder(symbols, unit.code());
        UnitWriters parts = new UnitWriters(
                new DieWriter(info, abbreviations, addresses, cache),
                addresses,
                new LocationExpressionEncoder(addresses, heapBase),
                new FileTable(emission, unit.name()),
                new ListTable(RNGLISTS, addresses),
                new ListTable(LOCLISTS, addresses));
        NamedDieCollector collector = options.collectsNamedDies ? new NamedDieCollector() : null;
        if (collector != null) {
            parts.dies().setCollector(collector);
        }
        LineProgram lines = new LineProgram(parts.files(), addresses);
        List<Unit.CodeRange> addressRanges = unit.computeRanges();

        int length = info.bytes.beginLength();
        info.bytes.u16(5).u8(DW_UT_compile).u8(Architecture.WORD_SIZE);
        info.writeSectionOffset(ABBREV, 0);
        writeRoot(unit, parts, addressRanges);
        List<Type> types = new DeclarationDieWriter(emission, cache, parts, methods).writeDeclarations(unit);
        writeCode(unit, new SubprogramDieWriter(emission, parts, methods, ranges, options.writesSiblings), lines);
        parts.dies().endChildren();
        info.bytes.endLength(length);

        Map<DebugSection, SectionContribution> sections = new EnumMap<>(DebugSection.class);
        sections.put(INFO, info);
        sections.put(ABBREV, abbreviations.finish());
        sections.put(LINE, lines.finish());
        boolean indexed = addresses.isRelocatable() && !addressRanges.isEmpty();
        if (indexed || !parts.rangeLists().isEmpty()) {
            sections.put(RNGLISTS, parts.rangeLists().finish());
        }
        if (indexed || !parts.locationLists().isEmpty()) {
            sections.put(LOCLISTS, parts.locationLists().finish());
        }
        if (addresses.isRelocatable()) {
            sections.put(ADDR, addresses.encodeTable());
        }
        if (!addressRanges.isEmpty()) {
            sections.put(ARANGES, encodeAddressRanges(addressRanges, addresses));
        }
        return new EncodedUnit(
                unit,
                sections,
                addressRanges,
                List.copyOf(methods.callees()),
                types,
                collector == null ? List.of() : collector.namedDies());
    }

    private void writeRoot(Unit unit, UnitWriters parts, List<Unit.CodeRange> addressRanges) {
        DieWriter dies = parts.dies();
        // gdb treats Java as C++ anyway, and lldb shows no variables or inlined frames in a Java unit.
        dies.begin(DW_TAG_compile_unit)
                .directString(
                        DW_AT_producer,
                        emission.options().isLinesOnly() ? LINES_ONLY_PRODUCER + REVISION : PRODUCER + REVISION)
                .number(DW_AT_language, DW_LANG_C_plus_plus);
        dies.flag(DW_AT_use_UTF8, true).directString(DW_AT_name, emission.mapSourcePath(unit.name()));
        if (!emission.getSourceRoot().isEmpty()) {
            dies.directString(DW_AT_comp_dir, emission.getSourceRoot());
        }
        dies.sectionOffset(DW_AT_stmt_list, LINE, 0);
        if (parts.addresses().isRelocatable()) {
            dies.sectionOffset(DW_AT_str_offsets_base, STR_OFFSETS, UnitJoiner.STRING_OFFSETS_BASE);
            dies.sectionOffset(DW_AT_addr_base, ADDR, AddressEncoder.TABLE_BASE);
            if (!addressRanges.isEmpty()) {
                dies.sectionOffset(DW_AT_rnglists_base, RNGLISTS, ListTable.HEADER_SIZE);
                dies.sectionOffset(DW_AT_loclists_base, LOCLISTS, ListTable.HEADER_SIZE);
            }
        } else if (!addressRanges.isEmpty()) {
            // llvm-dwarfutil converts the lists to indexed forms, and sets DW_AT_addr_base only in a unit that has it.
            // It is a constant, since elfutils rejects an offset into a missing section.
            dies.data4(DW_AT_addr_base, 0);
        }
        if (!addressRanges.isEmpty()) {
            dies.address(DW_AT_low_pc, parts.addresses().base());
        }
        if (addressRanges.size() == 1) {
            dies.number(DW_AT_high_pc, addressRanges.get(0).size());
        } else if (addressRanges.size() > 1) {
            ListTable lists = parts.rangeLists();
            int list = lists.beginList();
            for (Unit.CodeRange range : addressRanges) {
                lists.setBaseAddress(range.start(), 1);
                lists.addRange(0, range.size());
            }
            lists.endList();
            lists.addReference(dies, DW_AT_ranges, list);
        }
        dies.end(true);
    }

    private void writeCode(Unit unit, SubprogramDieWriter subprograms, LineProgram lines) {
        Map<Address, List<Code>> secondaryRanges = new HashMap<>();
        for (Code code : unit.code()) {
            if (code.partOf() != null) {
                secondaryRanges
                        .computeIfAbsent(code.partOf(), entry -> new ArrayList<>())
                        .add(code);
            }
        }
        for (Code code : unit.code()) {
            if (code.partOf() == null) {
                List<Code> secondary =
                        secondaryRanges.isEmpty() ? List.of() : secondaryRanges.getOrDefault(code.address(), List.of());
                for (int part = 0; part <= secondary.size(); part++) {
                    if (part == columns.size()) {
                        columns.add(new CodeColumns());
                    }
                    emission.unpack(part == 0 ? code : secondary.get(part - 1), columns.get(part));
                    lines.addSequence(columns.get(part));
                }
                subprograms.writeSubprogram(columns.subList(0, secondary.size() + 1));
            }
        }
    }

    private static SectionContribution encodeAddressRanges(
            List<Unit.CodeRange> addressRanges, AddressEncoder addresses) {
        SectionContribution table = new SectionContribution(32 + 16 * addressRanges.size());
        int length = table.bytes.beginLength();
        table.bytes.u16(2);
        table.writeSectionOffset(INFO, 0);
        table.bytes.u8(Architecture.WORD_SIZE).u8(0).align(2 * Architecture.WORD_SIZE);
        for (Unit.CodeRange range : addressRanges) {
            addresses.write(table, range.start());
            table.bytes.u64(range.size());
        }
        table.bytes.zeros(2 * Architecture.WORD_SIZE).endLength(length);
        return table;
    }
}
