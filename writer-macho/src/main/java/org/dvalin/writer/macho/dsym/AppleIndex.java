package org.dvalin.writer.macho.dsym;

import java.util.Map;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.writer.dwarf.DwarfEncoder;
import org.dvalin.writer.dwarf.EncodedUnit;
import org.dvalin.writer.dwarf.NamedDie;

/** The accelerator tables of a dSYM, which let lldb find a name without reading every unit. */
final class AppleIndex implements DwarfEncoder.UnitListener {
    private final AppleNameTable names = new AppleNameTable();
    private final AppleNameTable types = new AppleNameTable();
    private final AppleNameTable namespaces = new AppleNameTable();

    @Override
    public void accept(EncodedUnit unit, long offset, long size) {
        for (NamedDie die : unit.namedDies()) {
            AppleNameTable table = switch (die.kind()) {
                case FUNCTION_OR_VARIABLE -> names;
                case TYPE -> types;
                case NAMESPACE -> namespaces;
            };
            table.add(die.name(), die.nameOffset(), offset + die.dieOffset());
        }
    }

    /** Adds the tables to {@code sections}, by section name. */
    void addSections(Map<String, ByteSource> sections) {
        sections.put("__apple_names", names.encode().asSource("names"));
        sections.put("__apple_types", types.encode().asSource("types"));
        sections.put("__apple_namespac", namespaces.encode().asSource("namespaces"));
    }
}
