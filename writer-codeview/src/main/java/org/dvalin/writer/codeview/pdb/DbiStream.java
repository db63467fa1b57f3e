package org.dvalin.writer.codeview.pdb;

import static org.dvalin.formats.pe.Pdb.*;
import static org.dvalin.formats.pe.Pe.*;

import java.util.ArrayList;
import java.util.List;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.pe.PeSection;
import org.dvalin.writer.codeview.records.CodeViewAddress;
import org.dvalin.writer.codeview.records.CodeViewFileTable;

/** The DBI stream: the modules, their source files, and the section contributions that map addresses to modules. */
final class DbiStream {
    /** Version 14.11 in the new version format, which the top bit selects. */
    private static final int BUILD_NUMBER = 0x8000 | 14 << 8 | 11;

    // OMFSegDescFlags
    private static final int SEGMENT_READ = 0x1;
    private static final int SEGMENT_WRITE = 0x2;
    private static final int SEGMENT_EXECUTE = 0x4;
    private static final int SEGMENT_32_BIT = 0x8;
    private static final int SEGMENT_SELECTOR = 0x100;
    private static final int SEGMENT_ABSOLUTE = 0x200;

    private final List<PeSection> sections;
    private final CodeViewFileTable sources;
    private final ByteSink modules = new ByteSink();
    private final List<int[]> filesByModule = new ArrayList<>();
    private final List<Contribution> contributions = new ArrayList<>();

    private record Contribution(int section, long start, long end, int module) implements Comparable<Contribution> {
        @Override
        public int compareTo(Contribution other) {
            // At equal starts the longer contribution sorts first, so that a static cannot take the first byte of a
            // procedure.
            int byAddress = section != other.section ? section - other.section : Long.compare(start, other.start);
            return byAddress != 0 ? byAddress : Long.compare(other.end, end);
        }
    }

    DbiStream(List<PeSection> sections, CodeViewFileTable sources) {
        this.sections = sections;
        this.sources = sources;
    }

    int moduleCount() {
        return filesByModule.size();
    }

    /** Attributes {@code size} bytes of the image to the next module added. */
    void addContribution(CodeViewAddress address, long size) {
        contributions.add(
                new Contribution(address.section(), address.offset(), address.offset() + size, moduleCount()));
    }

    void addModule(byte[] name, int symbolBytes, int subsectionBytes, int[] files) {
        Contribution last = contributions.isEmpty() ? null : contributions.get(contributions.size() - 1);
        modules.u32(0);
        if (last != null && last.module == moduleCount()) {
            writeContribution(modules, last);
        } else {
            modules.u32(snNil).u32(0).u32(-1).u32(0).u32(snNil).u64(0);
        }
        modules.u16(0).u16(PdbStreamNumbers.FIRST_MODULE + moduleCount());
        modules.u32(symbolBytes).u32(0).u32(subsectionBytes).u32(files.length).zeros(12);
        modules.bytes(name).u8(0).bytes(name).u8(0).align(4);
        filesByModule.add(files);
    }

    private void writeContribution(ByteSink out, Contribution item) {
        out.u32(item.section).u32(item.start).u32(item.end - item.start);
        out.u32(sections.get(item.section - 1).characteristics())
                .u32(item.module)
                .u64(0);
    }

    ByteSink encode(int age) {
        List<ByteSink> substreams = List.of(modules, encodeContributions(), encodeSectionMap(), encodeFileInfo());
        ByteSink editAndContinue = NameHash.encodeEmptyTable();
        ByteSink out = new ByteSink().u32(-1).u32(DBIImpvV70).u32(age);
        out.u16(PdbStreamNumbers.GLOBALS)
                .u16(BUILD_NUMBER)
                .u16(PdbStreamNumbers.PUBLICS)
                .u16(0)
                .u16(PdbStreamNumbers.SYMBOLS)
                .u16(0);
        substreams.forEach(item -> out.u32(item.size()));
        out.u64(0).u32(2 * dbgtypeMax).u32(editAndContinue.size());
        out.u16(0).u16(IMAGE_FILE_MACHINE_AMD64).u32(0);
        substreams.forEach(out::bytes);
        out.bytes(editAndContinue);
        for (int kind = 0; kind < dbgtypeMax; kind++) {
            out.u16(kind == dbgtypeSectionHdr ? PdbStreamNumbers.SECTION_HEADERS : snNil);
        }
        return out;
    }

    /** Readers require sorted, disjoint contributions. Statics may overlap each other or code. */
    private ByteSink encodeContributions() {
        contributions.sort(null);
        ByteSink out = new ByteSink().u32(DBISCImpvV60);
        int section = 0;
        long covered = 0;
        for (Contribution item : contributions) {
            long start = item.section == section ? Math.max(item.start, covered) : item.start;
            if (start < item.end) {
                writeContribution(out, new Contribution(item.section, start, item.end, item.module));
                section = item.section;
                covered = item.end;
            }
        }
        return out;
    }

    private ByteSink encodeSectionMap() {
        ByteSink out = new ByteSink().u16(sections.size() + 1).u16(sections.size() + 1);
        for (PeSection section : sections) {
            int flags = SEGMENT_SELECTOR
                    | ((section.characteristics() & IMAGE_SCN_MEM_READ) != 0 ? SEGMENT_READ : 0)
                    | ((section.characteristics() & IMAGE_SCN_MEM_WRITE) != 0 ? SEGMENT_WRITE : 0)
                    | (section.isExecutable() ? SEGMENT_EXECUTE : 0);
            writeSegment(out, flags, section.number(), section.size());
        }
        writeSegment(out, SEGMENT_ABSOLUTE, sections.size() + 1, -1);
        return out;
    }

    private static void writeSegment(ByteSink out, int flags, int number, long size) {
        out.u16(flags | SEGMENT_32_BIT).u32(0).u16(number).u32(-1).u32(0).u32(size);
    }

    /** The 16-bit total and start indices overflow in any large program, so readers sum the per-module counts. */
    private ByteSink encodeFileInfo() {
        ByteSink starts = new ByteSink();
        ByteSink counts = new ByteSink();
        ByteSink names = new ByteSink();
        for (int[] files : filesByModule) {
            starts.u16(names.size() / 4);
            counts.u16(files.length);
            for (int file : files) {
                names.u32(sources.offset(file));
            }
        }
        ByteSink out = new ByteSink().u16(moduleCount()).u16(Math.min(0xffff, names.size() / 4));
        return out.bytes(starts)
                .bytes(counts)
                .bytes(names)
                .bytes(sources.strings())
                .align(4);
    }
}
