package org.dvalin.inspect.verify;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.formats.object.ObjectFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.work.Workers;
import org.dvalin.reader.macho.MachOImage;
import org.dvalin.reader.metadata.RuntimeMetadata;

/** Runs the checks that need no machine code on every slice of a dSYM. */
final class DsymVerifier {
    private DsymVerifier() {}

    static VerifyReport verify(Path path, Workers workers) throws IOException {
        FindingCollector findings = new FindingCollector();
        int unitCount = 0;
        int functionCount = 0;
        for (Architecture slice : MachOFile.listArchitectures(MachOImage.resolveBundle(path))) {
            try (MachOImage image = MachOImage.openWithDwarf(path, slice)) {
                boolean isNativeImage = RuntimeMetadata.isNativeImage(ObjectFile.of(image.file()));
                FileChecks checks = new FileChecks(image.readDwarf(), image.getCodeBounds(), isNativeImage, findings);
                checks.run(ByteSource.empty("gdb index"), workers);
                findings.runCatching(() -> image.readDebugFrame().readFdes());
                unitCount += checks.unitCount();
                functionCount += checks.functions().size();
            }
        }
        return new VerifyReport(path, null, unitCount, functionCount, 0, findings.toList(), Map.of());
    }
}
