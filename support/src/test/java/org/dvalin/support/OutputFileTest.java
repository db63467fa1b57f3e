package org.dvalin.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
    @TempDir
    Path directory;

    private OutputFile startFile(String name, String content) throws IOException {
        OutputFile file = OutputFile.create(directory.resolve(name));
        file.channel().write(UTF_8.encode(content));
        return file;
    }

    private void failSecondRename() throws IOException {
        try (OutputFile first = startFile("app.debug", "new");
                OutputFile second = startFile("app", "new")) {
            Files.createDirectory(directory.resolve("app"));

            assertThatThrownBy(() -> OutputFile.commitTogether(first, second))
                    .hasMessageStartingWith(directory.resolve("app") + ": cannot replace: ");
        }
    }

    @Test
    void failedSecondRenameRestoresFirstFile() throws IOException {
        Path debugFile = Files.writeString(directory.resolve("app.debug"), "old");

        failSecondRename();

        assertThat(debugFile).hasContent("old");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("app", "app.debug");
    }

    @Test
    void failedSecondRenameDeletesNewFirstFile() throws IOException {
        failSecondRename();

        assertThat(directory.toFile().list()).containsExactly("app");
    }

    @Test
    void cleanupDeletesAbandonedFilesOnly() throws IOException {
        Files.createFile(directory.resolve(".dvalin-1a.lock"));
        Path readOnly = Files.createFile(directory.resolve(".dvalin-1a.tmp"));
        Files.setPosixFilePermissions(readOnly, PosixFilePermissions.fromString("r--r--r--"));
        Files.createFile(directory.resolve(".dvalin-2b-3c.tmp"));
        Files.createFile(directory.resolve(".dvalin-4d.old"));

        try (OutputFile first = startFile("out", "first");
                OutputFile second = startFile("out", "second")) {
            first.commit();
            second.commit();
        }

        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("out", ".dvalin-4d.old");
        assertThat(directory.resolve("out")).hasContent("second");
    }
}
