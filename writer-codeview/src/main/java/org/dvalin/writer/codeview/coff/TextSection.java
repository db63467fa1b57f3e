package org.dvalin.writer.codeview.coff;

import static org.dvalin.formats.pe.Pe.*;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.dvalin.emitter.MachineCode;
import org.dvalin.formats.io.ByteSink;

/**
 * Writes the code of a backend that has no object writer. All code shares one section, since an object has at most
 * 65,279 sections.
 */
final class TextSection {
    private static final int ALIGNMENT = 16;
    private static final int INT3 = 0xcc;

    private TextSection() {}

    static void write(List<MachineCode> functions, CoffFileBuilder file) throws IOException {
        List<MachineCode> sorted = functions.stream()
                .sorted(Comparator.comparing(MachineCode::symbol))
                .toList();
        ByteSink text = new ByteSink();
        int[] starts = new int[sorted.size()];
        for (int i = 0; i < starts.length; i++) {
            MachineCode function = sorted.get(i);
            starts[i] = text.size();
            file.symbols().define(function.symbol(), file.getSectionNumber(), starts[i], true);
            text.bytes(function.bytes());
            // Pad by at least one byte, so that the return address of a trailing call is not in the next function.
            do {
                text.u8(INT3);
            } while (text.size() % ALIGNMENT != 0);
        }
        ByteSink relocations = new ByteSink();
        for (int i = 0; i < starts.length; i++) {
            int start = starts[i];
            sorted.get(i).calls().forEach((offset, callee) -> {
                // COFF relocations use the displacement field as an implicit addend.
                text.setU32(start + offset, 0);
                CoffFileBuilder.writeRelocation(
                        relocations, start + offset, file.symbols().getOrDeclare(callee), IMAGE_REL_AMD64_REL32);
            });
        }
        file.append(text);
        int flags = IMAGE_SCN_CNT_CODE | IMAGE_SCN_ALIGN_16BYTES | IMAGE_SCN_MEM_EXECUTE | IMAGE_SCN_MEM_READ;
        file.endSection(".text", flags, relocations.asSource("relocations"));
    }
}
