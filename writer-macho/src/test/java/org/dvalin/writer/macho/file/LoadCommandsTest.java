package org.dvalin.writer.macho.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.macho.MachO;
import org.dvalin.model.ModelException;
import org.junit.jupiter.api.Test;

class LoadCommandsTest {
    @Test
    void sectionNameIsTruncatedAndHasNoTerminator() {
        ByteSink out = new ByteSink();

        new LoadCommands.SectionFields("__DWARF", MachO.toSectionName(".debug_str_offsets"), 0x10, 2, 0x4000, 0, 0)
                .write(out, 0, 0);

        assertBytes(out.toArray(), "'__debug_str_offs' '__DWARF' 00*9 10 00*7 02 00*7 00400000 00*28");
    }

    @Test
    void rejectsFileOffsetAbove32Bits() {
        assertThat(LoadCommands.requireFileOffset(0xffffffffL)).isEqualTo(0xffffffffL);
        assertThatThrownBy(() -> LoadCommands.requireFileOffset(1L << 32))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining("4 GiB");
    }
}
