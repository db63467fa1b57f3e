package org.dvalin.testing.hex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HexListingTest {
    @Test
    void parsesDigitsTextRepetitionsAndComments() {
        assertThat(HexListing.parse("01ff # 02\n'a#' 07*2")).containsExactly(1, 0xff, 'a', '#', 7, 7);
    }

    @Test
    void rejectsOddDigitCount() {
        assertThatThrownBy(() -> HexListing.parse("012 3")).hasMessage("invalid listing at: 2 3");
    }

    @ParameterizedTest
    @CsvSource({"0103, 1", "01, 1", "010203, 2", "..03, 1", "......, 2"})
    void reportsFirstDifferingOffset(String listing, int offset) {
        assertThatThrownBy(() -> HexListing.assertBytes(new byte[] {1, 2}, listing))
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith("bytes differ at offset " + offset);
    }
}
