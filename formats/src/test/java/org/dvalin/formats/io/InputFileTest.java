package org.dvalin.formats.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dvalin.support.WriteException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputFileTest {
    private final WritableByteChannel out = Channels.newChannel(OutputStream.nullOutputStream());
    private Path path;

    @BeforeEach
    void createFile(@TempDir Path directory) throws IOException {
        path = Files.write(directory.resolve("input"), new byte[] {1, 2, 3});
    }

    @Test
    void readsContinueAfterAnInterrupt() throws IOException {
        try (InputFile file = InputFile.open(path)) {
            Thread.currentThread().interrupt();
            byte[] duringInterrupt = file.bytes().toArray();

            assertThat(Thread.interrupted()).isTrue();
            assertThat(duringInterrupt).containsExactly(1, 2, 3);
            assertThat(file.bytes().slice("tail", 1, 2).toArray()).containsExactly(2, 3);
        }
    }

    @Test
    void transferFromClosedFileIsAReadError() throws IOException {
        InputFile file = InputFile.open(path);
        file.close();

        assertThatThrownBy(() -> file.bytes().writeTo(out))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageStartingWith(path + "+0x0: cannot read: ");
    }

    @Test
    void transferToClosedChannelIsAWriteError() throws IOException {
        try (InputFile file = InputFile.open(path)) {
            out.close();

            assertThatThrownBy(() -> file.bytes().writeTo(out)).isInstanceOf(WriteException.class);
        }
    }
}
