package org.dvalin.writer.codeview.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.util.List;
import org.junit.jupiter.api.Test;

/** DEBUG_S_LINES (cvinfo.h: CV_DebugSLinesHeader_t, CV_DebugSLinesFileBlockHeader_t and CV_Line_t). */
class LineSubsectionEncodingTest {
    private final RecordSink out = new RecordSink();
    private final CodeViewLineEncoder rows = new CodeViewLineEncoder(out);

    @Test
    void statementFlagIsBit31() {
        rows.begin(new CodeViewAddress(null, 2, 0x100));
        rows.add(0, 8, 10, true);
        rows.add(4, 8, 0x10203, false);
        rows.end(16);
        assertBytes(out.bytes().toArray(), """
                f2000000 28000000            # kind, length
                00010000 0200 0000 10000000  # offset, section, flags, code size
                08000000 02000000 1c000000   # file id, line count, block size
                00000000 0a000080
                04000000 03020100
                """);
        assertThat(out.fixupCount()).isZero();
    }

    @Test
    void eachFileStartsRelocatedSubsection() {
        rows.begin(new CodeViewAddress("run", 0, 0));
        rows.add(0, 0, 1, true);
        rows.add(6, 8, 2, true);
        rows.end(16);
        assertBytes(out.bytes().toArray(), """
                f2000000 20000000  00000000 0000 0000 06000000  00000000 01000000 14000000  00000000 01000080
                f2000000 20000000  06000000 0000 0000 0a000000  08000000 01000000 14000000  00000000 02000080
                """);
        assertThat(List.of(out.fixupOffset(0), out.fixupOffset(1))).containsExactly(8, 48);
    }
}
