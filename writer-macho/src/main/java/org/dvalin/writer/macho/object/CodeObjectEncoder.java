package org.dvalin.writer.macho.object;

import static org.dvalin.formats.macho.MachO.*;
import static org.dvalin.writer.macho.file.LoadCommands.*;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dvalin.emitter.MachineCode;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.macho.MachOFile;
import org.dvalin.model.Architecture;
import org.dvalin.model.ModelException;
import org.dvalin.writer.macho.file.LoadCommands;
import org.dvalin.writer.macho.file.NlistTable;

/** Encodes an {@code MH_OBJECT} file with one {@code __text} section and no debug info. */
final class CodeObjectEncoder {
    private static final int CODE_ALIGNMENT_LOG2 = 4;
    private static final int TEXT_SECTION = 1;
    private static final int CPU_SUBTYPE_X86_64_ALL = 3;
    private static final int CPU_SUBTYPE_ARM64_ALL = 0;
    private static final int MH_SUBSECTIONS_VIA_SYMBOLS = 0x2000;
    private static final int PLATFORM_MACOS = 1;

    /** The first release for both architectures. */
    private static final int MACOS_11 = 11 << 16;

    private static final int AARCH64_BL = 0x94000000;

    private final Architecture architecture;
    private final ByteSink text = new ByteSink();
    private final NlistTable symbols = new NlistTable();
    private final RelocationTable calls = new RelocationTable();

    private CodeObjectEncoder(Architecture architecture) {
        this.architecture = architecture;
    }

    static ByteSink encode(Architecture architecture, List<MachineCode> functions) {
        CodeObjectEncoder encoder = new CodeObjectEncoder(architecture);
        encoder.addFunctions(functions);
        // The size of the load commands does not depend on the offsets in them.
        int textOffset = encoder.encodeHeader(0, functions.size()).size();
        ByteSink file = encoder.encodeHeader(textOffset, functions.size());
        return file.bytes(encoder.text)
                .align(Long.BYTES)
                .bytes(encoder.calls.bytes)
                .bytes(encoder.symbols.encode());
    }

    private void addFunctions(List<MachineCode> functions) {
        Map<String, Integer> indexes = new HashMap<>();
        int[] starts = new int[functions.size()];
        for (MachineCode function : functions) {
            int start = text.align(1 << CODE_ALIGNMENT_LOG2).size();
            int index = symbols.add(function.symbol(), N_SECT | N_EXT, TEXT_SECTION, start);
            if (indexes.put(function.symbol(), index) != null) {
                throw new ModelException(function.symbol(), "the machine code defines this symbol twice");
            }
            starts[index] = start;
            text.bytes(function.bytes());
        }
        for (MachineCode function : functions) {
            int start = starts[Objects.requireNonNull(indexes.get(function.symbol()))];
            function.calls().forEach((offset, callee) -> {
                calls.addCall(start + offset, indexes.computeIfAbsent(callee, name -> symbols.add(name, N_EXT, 0, 0)));
                // The field holds the addend. Bit 31 of an AArch64 instruction distinguishes bl from a tail call's b.
                int opcode = architecture == Architecture.X86_64 ? 0 : function.bytes()[offset + 3] << 24;
                text.setU32(start + offset, opcode & AARCH64_BL);
            });
        }
    }

    private ByteSink encodeHeader(long textOffset, int definedCount) {
        long relocations = textOffset + alignUp(text.size(), Long.BYTES);
        int protection = VM_PROT_READ | VM_PROT_EXECUTE;
        ByteSink segment = encodeSegment("", 0, text.size(), textOffset, text.size(), protection, 1);
        int flags = S_ATTR_PURE_INSTRUCTIONS | S_ATTR_SOME_INSTRUCTIONS;
        new SectionFields("__TEXT", "__text", 0, text.size(), textOffset, CODE_ALIGNMENT_LOG2, flags)
                .write(segment, relocations, calls.getCount());
        // The index and count of the local, the defined and the undefined symbols, and six empty tables.
        ByteSink groups = new ByteSink().u32(0).u32(0).u32(0).u32(definedCount);
        groups.u32(definedCount).u32(symbols.getCount() - definedCount).zeros(48);
        boolean isX64 = architecture == Architecture.X86_64;
        return new LoadCommands()
                .add(LC_SEGMENT_64, segment)
                .add(
                        LC_BUILD_VERSION,
                        new ByteSink().u32(PLATFORM_MACOS).u32(MACOS_11).u32(0).u32(0))
                .add(LC_SYMTAB, symbols.encodeCommand(relocations + calls.bytes.size()))
                .add(LC_DYSYMTAB, groups)
                .encode(new MachOFile.Header(
                        isX64 ? CPU_TYPE_X86_64 : CPU_TYPE_ARM64,
                        isX64 ? CPU_SUBTYPE_X86_64_ALL : CPU_SUBTYPE_ARM64_ALL,
                        MH_OBJECT,
                        MH_SUBSECTIONS_VIA_SYMBOLS));
    }
}
