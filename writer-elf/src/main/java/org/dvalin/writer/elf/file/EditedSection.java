package org.dvalin.writer.elf.file;

import org.dvalin.formats.elf.SectionHeader;
import org.dvalin.formats.io.ByteSource;
import org.jspecify.annotations.Nullable;

/** A section of an {@link ElfEditor}'s copy. The links in its header are still input section indices. */
final class EditedSection {
    final SectionHeader inputHeader;
    SectionHeader header;
    /** Null while the content is unchanged from the input. */
    @Nullable
    ByteSource content;

    boolean removed;
    /** Whether it is an allocated section that the input does not have. */
    boolean newlyLoaded;

    EditedSection(SectionHeader header) {
        inputHeader = header;
        this.header = header;
    }

    void moveBy(long offsetDelta, long addressDelta) {
        header = header.withLocation(header.address() + addressDelta, header.offset() + offsetDelta, header.size());
    }

    /** Sets {@code sh_type}, {@code sh_link} and {@code sh_info}. */
    void setTypeAndLinks(int type, int link, int info) {
        updateHeader(header.name(), type, link, info);
    }

    void rename(String name) {
        updateHeader(name, header.type(), header.link(), header.info());
    }

    private void updateHeader(String name, int type, int link, int info) {
        SectionHeader old = header;
        header = new SectionHeader(
                old.index(),
                name,
                type,
                old.flags(),
                old.address(),
                old.offset(),
                old.size(),
                link,
                info,
                old.alignment(),
                old.entrySize());
    }
}
