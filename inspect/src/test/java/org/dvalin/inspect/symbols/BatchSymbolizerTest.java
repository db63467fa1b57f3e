package org.dvalin.inspect.symbols;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class BatchSymbolizerTest {
    @Test
    void rejectsUtf16InputWithEncodingError() {
        String line = new String("0x4f2a0".getBytes(UTF_16), UTF_8);
        assertThatThrownBy(() -> BatchSymbolizer.parseAddress(line)).hasMessage("not UTF-8 text");
    }
}
