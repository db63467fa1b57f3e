package org.dvalin.reader.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import java.util.HexFormat;
import java.util.List;
import org.dvalin.formats.io.ByteSource;
import org.junit.jupiter.api.Test;

class HeapDumpTableTest {
    private static final String HEADER = "03 00 00 00 02 00 00 00 02 00 00 00 09 ";
    private static final String NAMES = " 01 61 01 62";

    private static Int2ObjectMap<List<HeapDumpTable.FieldEntry>> read(String hex) {
        return HeapDumpTable.read(new PackedReader(
                ByteSource.of("table", HexFormat.ofDelimiter(" ").parseHex(hex))));
    }

    @Test
    void instanceFieldsAreReadAndStaticFieldsSkipped() {
        Int2ObjectMap<List<HeapDumpTable.FieldEntry>> fields =
                read(HEADER + "05 02 00 00 00 08 08 01 10 09 00 01 07 00 48" + NAMES);

        assertThat(fields.get(5))
                .containsExactly(new HeapDumpTable.FieldEntry("a", 'L', 8), new HeapDumpTable.FieldEntry("b", 'J', 16));
        assertThat(fields.get(9)).isEmpty();
    }

    @Test
    void nameIndexOutOfRangeIsRejected() {
        assertThatThrownBy(() -> read(HEADER + "05 01 00 00 02 08 09 00 00" + NAMES))
                .hasMessageContaining("invalid field");
    }
}
