package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;

import java.util.HashMap;
import java.util.Map;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.SectionHeader;

/** Splits a binary's debug info into a separate file, or joins the two. */
public final class SplitDebug {

    private SplitDebug() {}

    /** The binary without its debug info. */
    public static ElfEditor stripDebugInfo(ElfFile binary) {
        return new ElfEditor(binary).remove(name -> name.startsWith(".debug") || name.equals(Elf.GDB_INDEX));
    }

    /** Returns the debug file of a binary: its headers, its notes and all non-allocated sections. */
    public static ElfEditor extractDebugFile(ElfFile binary) {
        return new ElfEditor(binary, true).remove(GNU_DEBUGLINK::equals);
    }

    /** Returns the binary with the content of its debug file: the debug info and the stripped symbols. */
    public static ElfEditor joinDebugFile(ElfFile binary, ElfFile debug) {
        ElfEditor editor = new ElfEditor(binary).remove(GNU_DEBUGLINK::equals);
        Map<String, EditedSection> sectionsByName = new HashMap<>();
        editor.sections().forEach(section -> sectionsByName.putIfAbsent(section.header.name(), section));
        int[] newIndex = new int[debug.sections().size()];
        Map<SectionHeader, EditedSection> copied = new HashMap<>();
        for (SectionHeader header : debug.sections()) {
            EditedSection section = sectionsByName.get(header.name());
            if (!header.isAllocated() && header.fileSize() != 0 && header.index() != debug.sectionNamesIndex()) {
                section = editor.putSection(
                        header.name(),
                        debug.getContents(header),
                        header.flags(),
                        header.alignment(),
                        header.entrySize());
                copied.put(header, section);
            }
            newIndex[header.index()] = section == null ? 0 : section.header.index();
        }
        copied.forEach((header, section) -> {
            section.setTypeAndLinks(
                    header.type(),
                    SectionIndexMapper.mapLink(header, newIndex),
                    SectionIndexMapper.mapInfo(header, newIndex));
            if (header.type() == SHT_SYMTAB) {
                section.content =
                        SectionIndexMapper.mapSymbols(debug.getContents(header), newIndex, new long[newIndex.length]);
            }
        });
        return editor;
    }
}
