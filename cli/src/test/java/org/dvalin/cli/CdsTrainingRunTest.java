package org.dvalin.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CdsTrainingRunTest {
    /** A command that failed early would omit its classes from the archive, and silently start slowly. */
    @Test
    void everyCommandSucceeds(@TempDir Path directory) throws IOException {
        for (String[] command : CdsTrainingRun.prepareCommands(directory)) {
            StringWriter printed = new StringWriter();
            int status = Main.run(new PrintWriter(printed), new PrintWriter(printed), command);
            assertThat(status).as("%s: %s", command[0], printed).isZero();
        }
    }
}
