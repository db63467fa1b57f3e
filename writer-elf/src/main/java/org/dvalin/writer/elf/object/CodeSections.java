package org.dvalin.writer.elf.object;

import static org.dvalin.formats.elf.Elf.*;

import java.util.Comparator;
import java.util.List;
import org.dvalin.emitter.MachineCode;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.ModelException;

/** The sections of an object that is not a copy of the backend's: its code, and its notes for the linker. */
final class CodeSections {
    private static final int CODE_ALIGNMENT = 16;
    /** Branch target checks and return address protection, which are the same two bits on both architectures. */
    private static final int CONTROL_FLOW_FEATURES = 3;

    private CodeSections() {}

    static void add(ElfObjectBuilder object, List<MachineCode> code) {
        // Without this, linkers make the program's stack executable.
        object.addSection(".note.GNU-stack", SHT_PROGBITS, 0, 1, 0, ByteSource.empty(".note.GNU-stack"));
        if (code.isEmpty()) {
            addProperties(object);
        }
        List<MachineCode> sorted =
                code.stream().sorted(Comparator.comparing(MachineCode::symbol)).toList();
        List<ObjectSection> sections = sorted.stream()
                .map(function -> addCodeSection(object, function))
                .toList();
        int addend = object.machine() == EM_X86_64 ? -Integer.BYTES : 0;
        for (int i = 0; i < sorted.size(); i++) {
            ObjectSection section = sections.get(i);
            sorted.get(i)
                    .calls()
                    .forEach((offset, callee) -> object.addRelocation(
                            section, offset, RelocationKind.CALL, object.symbols.findOrDeclare(callee), addend));
        }
    }

    /** Each function has its own section, so that a linker can reorder it, or discard it if it is unused. */
    private static ObjectSection addCodeSection(ElfObjectBuilder object, MachineCode function) {
        if (object.symbols.find(function.symbol()) != ObjectSymbols.NONE) {
            throw new ModelException(function.symbol(), "two MachineCode objects define this symbol");
        }
        ByteSource bytes = ByteSource.of(function.symbol(), function.bytes());
        ObjectSection section = object.addSection(
                ".text." + function.symbol(), SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, CODE_ALIGNMENT, 0, bytes);
        object.symbols.define(function.symbol(), STB_GLOBAL, STT_FUNC, section.index(), 0, function.size());
        return section;
    }

    /**
     * One object without these properties disables the protections for the whole program. An object without code can
     * safely declare them.
     */
    private static void addProperties(ElfObjectBuilder object) {
        int property =
                object.machine() == EM_X86_64 ? GNU_PROPERTY_X86_FEATURE_1_AND : GNU_PROPERTY_AARCH64_FEATURE_1_AND;
        ByteSink note = new ByteSink().u32(4).u32(16).u32(NT_GNU_PROPERTY_TYPE_0);
        note.string("GNU").u32(property).u32(4).u32(CONTROL_FLOW_FEATURES).align(8);
        object.addSection(".note.gnu.property", SHT_NOTE, SHF_ALLOC, 8, 0, note.asSource("properties"));
    }
}
