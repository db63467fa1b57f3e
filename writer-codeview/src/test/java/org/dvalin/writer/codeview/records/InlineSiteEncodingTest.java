package org.dvalin.writer.codeview.records;

import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.util.Arrays;
import org.dvalin.formats.io.ByteSink;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * S_INLINESITE and its binary annotations (cvinfo.h): 03 ChangeCodeOffset, 04 ChangeCodeLength, 05 ChangeFile, 06
 * ChangeLineOffset and 0b ChangeCodeOffsetAndLineOffset. A signed operand has its sign in bit 0.
 */
class InlineSiteEncodingTest {
    private static final int HEADER_SIZE = 16;

    private final InlineSiteEncoder site = new InlineSiteEncoder();

    @BeforeEach
    void startAtLine100() {
        site.start(0x1005, 0, 0, 100);
    }

    private byte[] encodeRecord(int end) {
        ByteSink out = new ByteSink();
        site.endRun(end);
        site.drainTo(out, 0x44);
        return out.toArray();
    }

    private byte[] encodeAnnotations(int end) {
        byte[] record = encodeRecord(end);
        return Arrays.copyOfRange(record, HEADER_SIZE, record.length);
    }

    @Test
    void writesPaddedRecord() {
        site.addRow(4, 0, 101);
        assertBytes(encodeRecord(9), """
                1600 4d11                   # length, S_INLINESITE
                44000000 00000000 05100000  # pParent, pEnd, inlinee
                06 02 03 04 04 05 0000
                """);
    }

    /** CVCompressData: 7 bits in one byte, 14 in two and 29 in four, big-endian. */
    @ParameterizedTest
    @CsvSource({
        "0x7f, 7f 0401 0000",
        "0x80, 8080 0401 00",
        "0x3fff, bfff 0401 00",
        "0x4000, c0004000 0401 000000",
        "0x1ffffffe, dffffffe 0401 000000"
    })
    void compressesOperand(int offset, String expected) {
        site.addRow(offset, 0, 100);
        assertBytes(encodeAnnotations(offset + 1), "06 00 03 " + expected);
    }

    @Test
    void smallAdvancesShareOneOperand() {
        site.addRow(0, 0, 100);
        site.addRow(15, 0, 99);
        assertBytes(encodeAnnotations(16), "0600 0300  0b 3f  0401  # line -1 in the high nibble, 15 in the low");
    }

    @Test
    void codeAdvanceOf16NeedsOwnOperand() {
        site.addRow(0, 0, 100);
        site.addRow(16, 0, 97);
        assertBytes(encodeAnnotations(17), "0600 0300  0607 0310  0401 0000");
    }

    @Test
    void gapIsRelativeToEndOfPreviousRange() {
        site.addRow(2, 0, 100);
        site.endRun(6);
        site.addRow(9, 0, 100);
        assertBytes(encodeAnnotations(10), "0600 0302 0404  0600 0303 0401");
    }

    @Test
    void fileChangesBeforeRow() {
        site.addRow(0, 0x18, 100);
        assertBytes(encodeAnnotations(1), "0518 0600 0300 0401");
    }
}
