package org.dvalin.writer.dwarf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.dvalin.emitter.Emitter;
import org.dvalin.formats.dwarf.DebugSection;
import org.dvalin.model.Address;
import org.dvalin.model.ClassRef;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.Target;

/** Builds one-method programs and encodes them. */
final class DwarfFixtures {
    private DwarfFixtures() {}

    /** Returns a program with the method {@code A.run}, declared at line 1 of {@code /src/p/A.java}. */
    static Program createProgram(Address address, int size, Consumer<CodeBuilder> body) {
        ProgramBuilder program = Program.builder(Target.LINUX_X86_64).sourceRoot("/src");
        ClassRef owner = program.defineClass("A", type -> type.source("p/A.java"));
        return program.code(program.defineMethod(owner, "run", method -> method.line(1)), address, size, body)
                .build();
    }

    static AddressEncoder createLinkedAddresses() {
        return new AddressEncoder(symbol -> 0x401000, List.of());
    }

    static AddressEncoder createRelocatableAddresses() {
        return new AddressEncoder(null, List.of());
    }

    static DwarfEncoder createLinkedEncoder() {
        return DwarfEncoder.forLinkedFile(symbol -> 0x401000);
    }

    /** Returns an encoder that stores addends in the fields, as Mach-O does, and adds each relocation to {@code log}. */
    static DwarfEncoder createObjectEncoder(List<String> log) {
        return DwarfEncoder.forObjectFile(new RelocationSink() {
            @Override
            public long addSymbolReference(DebugSection section, long offset, String symbol, long addend) {
                log.add(section + "+" + offset + " = " + symbol + "+" + addend);
                return addend;
            }

            @Override
            public long addSectionReference(DebugSection section, long offset, DebugSection target, long addend) {
                return addSymbolReference(section, offset, target.toString(), addend);
            }
        });
    }

    static byte[] encodeSection(Program program, DwarfEncoder encoder, DebugSection section, Path scratchDirectory)
            throws IOException {
        return Emitter.withDefaults().threads(1).emit(program, emission -> {
            try (SectionBuffers sections = new SectionBuffers(scratchDirectory)) {
                encoder.encode(emission, sections, (unit, offset, size) -> {});
                return sections.getBuffer(section).getContents().toArray();
            }
        });
    }
}
