package org.dvalin.formats.macho;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DsymPathsTest {
    @Test
    void scriptHasNameOfPythonModule() throws IOException {
        assertThat(DsymPaths.ofBinary(Path.of("out/my app-1.0")).getScript())
                .isEqualTo(Path.of("out/my app-1.0.dSYM/Contents/Resources/Python/my_app_1_0.py"));
        assertThat(DsymPaths.ofBinary(Path.of("lambda")).getScript().getFileName())
                .hasToString("_lambda.py");
    }
}
