package org.dvalin.gdbtests.windows;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.dvalin.emitter.Emitter;
import org.dvalin.testing.Sample;
import org.dvalin.testing.TempFiles;
import org.dvalin.testing.windows.WindowsPort;
import org.dvalin.testing.windows.WindowsToolchain;
import org.dvalin.writer.codeview.InlineSites;
import org.dvalin.writer.codeview.PdbFile;
import org.junit.jupiter.api.Test;

class RealImageTest {
    @Test
    void graalVmImagePdbFramesMatchDwarf() throws IOException {
        WindowsPort port = new WindowsPort(Sample.HELLO_FULL);
        Path direct = TempFiles.createPath("hello.exe");
        Emitter.withDefaults()
                .emit(
                        port.program(),
                        PdbFile.attach(port.linkBlankImage(), direct).inlineSites(InlineSites.NESTED));
        assertThat(port.findDifferences(
                        direct, WindowsToolchain.IMAGE_BASE, InlineSites.NESTED, port.sampleAddresses(3000)))
                .isEmpty();
        Path object = TempFiles.createPath("hello.obj");
        Emitter.withDefaults().emit(port.program(), port.createObjectOutput(object));
        Path linked = WindowsToolchain.link("/debug", object);
        assertThat(port.findDifferences(linked, WindowsToolchain.TEXT, InlineSites.FLAT, port.sampleAddresses(20)))
                .isEmpty();
    }
}
