package org.dvalin.rewriter;

import static org.dvalin.formats.dwarf.Dwarf.DW_AT_low_pc;
import static org.dvalin.formats.dwarf.Dwarf.DW_TAG_subprogram;

import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.OptionalLong;
import org.dvalin.analysis.IsolateGlobal;
import org.dvalin.analysis.RuntimeCall;
import org.dvalin.formats.elf.Elf;
import org.dvalin.formats.elf.ElfFile;
import org.dvalin.formats.io.ByteSource;
import org.dvalin.model.Address;
import org.dvalin.model.Location;
import org.dvalin.model.Primitive;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.reader.dwarf.AddressRanges;
import org.dvalin.reader.dwarf.DieCursor;
import org.dvalin.reader.dwarf.DwarfFile;
import org.dvalin.reader.dwarf.DwarfUnit;
import org.dvalin.reader.dwarf.FunctionNameResolver;
import org.dvalin.reader.names.FunctionName;
import org.jspecify.annotations.Nullable;

/** The addresses of the methods of GraalVM's runtime that the analysis needs. It reads only their units. */
final class RuntimeMethods {
    private static final int MAX_LISTENER_SIZE = 4096;

    private final Long2ObjectMap<RuntimeCall> callsByTarget = new Long2ObjectOpenHashMap<>();

    private long isolateListenerAddress;
    private int isolateListenerSize;

    RuntimeMethods(DwarfFile dwarf) {
        DieCursor die = new DieCursor(dwarf);
        DieCursor origin = new DieCursor(dwarf);
        FunctionNameResolver names = new FunctionNameResolver();
        AddressRanges ranges = new AddressRanges();
        for (DwarfUnit unit : dwarf.units()) {
            String path = unit.getRoot().name();
            String file = path == null ? "" : path.substring(path.lastIndexOf('/') + 1);
            if (!RuntimeCall.SOURCE_FILES.contains(file) && !file.equals("SubstrateSegfaultHandler.java")) {
                continue;
            }
            for (die.openUnit(unit); die.hasMore(); ) {
                if (die.next() && die.tag() == DW_TAG_subprogram) {
                    if (die.has(DW_AT_low_pc) && ranges.read(die).count() == 1) {
                        addMethod(names.resolveName(origin.moveTo(die.offset())), ranges.start(0), ranges.end(0));
                    }
                    die.skipChildren();
                }
            }
        }
    }

    private void addMethod(FunctionName name, long address, long end) {
        String method = name.qualified().substring(name.qualified().lastIndexOf(':') + 1);
        callsByTarget.put(address, RuntimeCall.of(name.owner(), method));
        if (IsolateGlobal.isWriter(name.owner(), method) && end - address <= MAX_LISTENER_SIZE) {
            isolateListenerAddress = address;
            isolateListenerSize = (int) (end - address);
        }
    }

    /** Declares {@link ReferenceEncoding#BASE_GLOBAL} in {@code program}, if it lacks it and {@code binary} has one. */
    void addHeapBaseGlobal(ElfFile binary, ProgramBuilder program) {
        Address address = findHeapBaseGlobal(binary);
        if (address != null && program.references() != null && !program.hasGlobal(ReferenceEncoding.BASE_GLOBAL)) {
            program.global(ReferenceEncoding.BASE_GLOBAL, Primitive.LONG, Location.at(address));
        }
    }

    private @Nullable Address findHeapBaseGlobal(ElfFile binary) {
        ByteSource code = isolateListenerSize <= 0 || binary.machine() != Elf.EM_X86_64
                ? null
                : binary.findLoadedBytes(isolateListenerAddress, isolateListenerSize);
        if (code == null) {
            return null;
        }
        byte[] bytes = new byte[isolateListenerSize];
        code.read(0, bytes, 0, bytes.length);
        OptionalLong offset = IsolateGlobal.findOffset(bytes);
        return offset.isPresent() ? Address.of(isolateListenerAddress + offset.getAsLong()) : null;
    }

    RuntimeCall classifyCall(long target) {
        return callsByTarget.getOrDefault(target, RuntimeCall.NONE);
    }
}
