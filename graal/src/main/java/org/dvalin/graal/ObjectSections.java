package org.dvalin.graal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.oracle.objectfile.BasicProgbitsSectionImpl;
import com.oracle.objectfile.ObjectFile;
import com.oracle.objectfile.ObjectFile.RelocationKind;
import com.oracle.svm.core.util.UserError;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.writer.elf.dwarf.DwarfSections;
import org.dvalin.writer.elf.dwarf.Relocation;
import org.dvalin.writer.elf.frame.FrameTable;

/** Adds encoded sections and their relocations to the builder's object file. */
final class ObjectSections {
    private final ObjectFile object;
    private final Map<String, NonLoadableSection> added = new HashMap<>();

    /** A section that is not mapped at run time. */
    private static final class NonLoadableSection extends BasicProgbitsSectionImpl {
        NonLoadableSection(byte[] content) {
            super(content);
        }

        @Override
        public boolean isLoadable() {
            return false;
        }
    }

    ObjectSections(ObjectFile object) {
        this.object = object;
    }

    void addDwarf(DwarfSections dwarf) throws IOException {
        long total = 0;
        for (DebugSection section : dwarf.sections()) {
            total += dwarf.content(section).size();
        }
        UserError.guarantee(
                total < Integer.MAX_VALUE,
                "The debug info is over the builder's limit of 2 GiB for an object. Set -H:DebugCodeInfoMaxDepth.");
        for (DebugSection section : dwarf.sections()) {
            append(section.sectionName(), dwarf.content(section).toArray());
        }
        for (DebugSection section : dwarf.sections()) {
            NonLoadableSection content = Objects.requireNonNull(added.get(section.sectionName()));
            dwarf.relocations(section).forEach(relocation -> relocate(content, relocation));
        }
    }

    /** GraalVM's gdb script and dvalin's share a section, since gdb reads only the first of that name. */
    private void append(String name, byte[] bytes) {
        NonLoadableSection section = added.get(name);
        if (section == null) {
            section = new NonLoadableSection(bytes);
            added.put(name, section);
            object.createDefinedSymbol(name, object.newDebugSection(name, section), 0, 0, false, false);
        } else {
            section.setContent(
                    new ByteSink().bytes(section.getContent()).bytes(bytes).toArray());
        }
    }

    private static void relocate(NonLoadableSection content, Relocation relocation) {
        int offset = (int) relocation.offset();
        if (relocation instanceof Relocation.ToSymbol to) {
            content.markRelocationSite(offset, RelocationKind.DIRECT_8, to.symbol(), to.addend());
        } else if (relocation instanceof Relocation.ToSection to) {
            content.markRelocationSite(
                    offset, RelocationKind.DIRECT_4, to.section().sectionName(), to.addend());
        }
    }

    /** Debuggers prefer this section, and only it can mark rbp and the vector registers as undefined. */
    void addDebugFrame(FrameTable table) {
        String name = DebugSection.FRAME.sectionName();
        append(name, table.bytes().toArray());
        NonLoadableSection content = Objects.requireNonNull(added.get(name));
        for (FrameTable.Entry entry : table.entries()) {
            Address code = entry.address();
            content.markRelocationSite(entry.cieField(), RelocationKind.DIRECT_4, name, entry.cie());
            content.markRelocationSite(entry.addressField(), RelocationKind.DIRECT_8, code.symbol(), code.offset());
        }
    }

    void addEhFrame(FrameTable table) {
        BasicProgbitsSectionImpl content =
                new BasicProgbitsSectionImpl(table.bytes().toArray());
        object.newProgbitsSection(".eh_frame", Long.BYTES, false, false, content);
        for (FrameTable.Entry entry : table.entries()) {
            Address code = entry.address();
            content.markRelocationSite(
                    entry.addressField(), RelocationKind.PC_RELATIVE_4, code.symbol(), code.offset());
        }
    }

    /** Adds a section of null-terminated strings, for {@code readelf -p}. */
    void addStrings(String name, List<String> strings) {
        String joined = strings.stream().map(string -> string + "\0").collect(Collectors.joining());
        append(name, joined.getBytes(UTF_8));
    }
}
