package org.dvalin.writer.elf.file;

import static org.dvalin.formats.elf.Elf.*;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Predicate;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.elf.ProgramHeader;
import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/**
 * Describes a copy of a linked ELF file, or of its separate debug file, in which non-allocated sections are replaced,
 * added or removed. The content and addresses of code and data do not change.
 */
public final class ElfEditor {
    private final ElfFile original;
    private final List<EditedSection> sections = new ArrayList<>();

    /** Null for a debug file whose binary's loadable part does not change. */
    private @Nullable LoadedImage loadedImage;

    /** Whether the copy is the input's debug file, without loadable content. */
    private final boolean debugOnly;

    public ElfEditor(ElfFile original) {
        this(original, false);
    }

    ElfEditor(ElfFile original, boolean debugOnly) {
        this.debugOnly = debugOnly;
        if (original.type() != ET_EXEC && original.type() != ET_DYN) {
            throw new BadInputException(original.path(), "not a linked executable or shared library");
        }
        if (original.sections().isEmpty()) {
            throw new BadInputException(original.path(), "has no section headers");
        }
        this.original = original;
        original.sections().forEach(header -> sections.add(new EditedSection(header)));
        if (!original.isDebugOnly()) {
            setLoadedImage(new LoadedImage(original, List.of()));
        }
    }

    /**
     * Removes the non-allocated sections whose names match. A section that is then added again retains its position.
     */
    public ElfEditor remove(Predicate<String> name) {
        for (EditedSection section : sections) {
            section.removed |= !section.header.isAllocated() && name.test(section.header.name());
        }
        return this;
    }

    /** Renames an allocated section, so that a non-allocated section can use its name. */
    public ElfEditor renameLoaded(String name, String newName) {
        for (EditedSection section : sections) {
            if (section.header.isAllocated() && section.header.name().equals(name)) {
                section.rename(newName);
            }
        }
        return this;
    }

    /** Replaces or adds a non-allocated section without flags or alignment. */
    public ElfEditor put(String name, ByteSource content) {
        return put(name, content, 0, 1, 0);
    }

    /** Replaces or adds a non-allocated section. */
    public ElfEditor put(String name, ByteSource content, long flags, long alignment, long entrySize) {
        putSection(name, content, flags, alignment, entrySize);
        return this;
    }

    List<EditedSection> sections() {
        return sections;
    }

    List<ProgramHeader> segments() {
        return loadedImage == null ? original.segments() : loadedImage.segments;
    }

    /** The loadable part to write; null for a debug file. */
    @Nullable
    LoadedImage getLoadedImage() {
        return isDebugFile() ? null : loadedImage;
    }

    /** Takes the segments and allocated sections of {@code image}. A debug file takes only headers and notes. */
    void setLoadedImage(LoadedImage image) {
        loadedImage = image;
        // A separate debug file may number its sections differently.
        record Key(String name, long address) {}
        Map<Key, Queue<EditedSection>> allocated = new HashMap<>();
        for (EditedSection section : sections) {
            if (section.inputHeader.isAllocated()) {
                Key key = new Key(section.inputHeader.name(), section.inputHeader.address());
                allocated.computeIfAbsent(key, unused -> new ArrayDeque<>(1)).add(section);
            }
        }
        for (EditedSection source : image.sections) {
            Queue<EditedSection> matches =
                    allocated.get(new Key(source.inputHeader.name(), source.inputHeader.address()));
            EditedSection section = matches == null || source.newlyLoaded ? null : matches.poll();
            if (section == null && source.content != null) {
                section = new EditedSection(source.header.withIndex(sections.size()));
                section.newlyLoaded = true;
                sections.add(section);
            }
            if (section != null) {
                SectionHeader header = source.header;
                section.header = section.header.withLocation(header.address(), header.offset(), header.size());
                section.rename(header.name());
                section.removed = source.removed;
                if (isDebugFile()) {
                    boolean isNote = header.type() == SHT_NOTE;
                    section.setTypeAndLinks(
                            isNote ? SHT_NOTE : SHT_NOBITS, section.header.link(), section.header.info());
                    section.content = isNote ? image.getContent(source) : null;
                }
            }
        }
    }

    boolean isDebugFile() {
        return debugOnly || original.isDebugOnly();
    }

    ByteSource getContent(EditedSection section) {
        return section.content != null ? section.content : original.getContents(section.inputHeader);
    }

    EditedSection getLinkedSection(EditedSection from) {
        if (!isValidIndex(from.header.link())) {
            throw new BadInputException(original.path() + ": " + from.header.name(), "links to no section");
        }
        return sections.get(from.header.link());
    }

    EditedSection putSection(String name, ByteSource content, long flags, long alignment, long entrySize) {
        EditedSection section = sections.stream()
                .filter(old -> old.header.name().equals(name) && !old.header.isAllocated())
                .findFirst()
                .orElse(null);
        int index = section == null ? sections.size() : section.header.index();
        SectionHeader header =
                new SectionHeader(index, name, SHT_PROGBITS, flags, 0, 0, content.size(), 0, 0, alignment, entrySize);
        if (section == null) {
            section = new EditedSection(header);
            sections.add(section);
        }
        section.header = header;
        section.content = content;
        section.removed = false;
        return section;
    }

    /** Writes the copy to an empty file. */
    public void write(FileChannel out) throws IOException {
        new ElfCopyWriter(this, original, debugOnly, out).write();
    }

    boolean isValidIndex(int index) {
        return index > 0 && index < sections.size();
    }
}
