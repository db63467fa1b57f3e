package org.dvalin.reader.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.dvalin.formats.BadInputException;
import org.dvalin.formats.io.ByteSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrameListDecoderTest {
    private static ByteSource parseHex(String hex) {
        return ByteSource.of("frames", HexFormat.ofDelimiter(" ").parseHex(hex));
    }

    /** Returns "key:line@bytecodeIndex" for each frame. */
    private static List<String> decode(FrameFormat format, int offset, String hex) {
        FrameListDecoder decoder = new FrameListDecoder(parseHex(hex), format);
        return IntStream.range(0, decoder.decode(offset))
                .mapToObj(i -> Long.toHexString(decoder.getMethodKey(i)) + ":" + decoder.getLine(i) + "@"
                        + decoder.getBytecodeIndex(i))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"00, 0", "bf, 191", "c0 00, 192", "ff 01, 319", "c0 c0 01, 16576"})
    void byteWeightsArePowersOf64(String hex, long expected) {
        assertThat(new PackedReader(parseHex(hex)).readUnsigned()).isEqualTo(expected);
    }

    @Test
    void negativeLineEndsList() {
        assertThat(decode(FrameFormat.V24_1, 0, "02 1a 28 04 2d 20 7f")).containsExactly("1:10@1", "2:20@0");
    }

    @Test
    void unknownAndNativeLinesAreZero() {
        assertThat(decode(FrameFormat.V24_1, 0, "02 04 00 04 01 00")).containsExactly("1:0@-1", "2:0@-1");
    }

    @Test
    void decodingResumesAfterSharedFrame() {
        assertThat(decode(FrameFormat.V24_1, 3, "02 1a 20 03 04 2d 20")).containsExactly("1:10@0", "2:20@0");
    }

    @Test
    void sharedFrameCanHaveSuccessor() {
        // The frame at 3 has the successor at 0. The list at 7 refers to it, and continues with method 3.
        assertThat(decode(FrameFormat.V24_1, 7, "04 2e 20 02 1a 21 00 09 06 41 20"))
                .containsExactly("1:10@0", "2:20@0", "3:30@0");
    }

    @Test
    void olderFormatsPackIdClassAndName() {
        assertThat(decode(FrameFormat.V22_3, 0, "02 04 17")).containsExactly("200002:10@-1");
        assertThat(decode(FrameFormat.V23_0, 0, "02 04 19 01")).containsExactly("40000200002:10@-1");
        assertThat(decode(FrameFormat.V23_1, 0, "02 04 19 14 01")).containsExactly("40000200002:10@1");
    }

    @Test
    void longFormSkipsValuesAndVirtualObjects() {
        String first = "14 00 02 00 00 02 00 01 09 01 01 05 02 14";
        String second = "10 00 00 00 00 00 04 28";
        assertThat(decode(FrameFormat.V24_1, 0, "01 " + first + " " + second + " 03"))
                .containsExactly("1:10@1", "2:20@0");
    }

    @Test
    void cyclicSuccessorIsRejected() {
        assertThatThrownBy(() -> decode(FrameFormat.V24_1, 0, "02 1a 21 00"))
                .isInstanceOf(BadInputException.class)
                .hasMessageEndingWith("a frame list is longer than the limit of 1000");
    }
}
