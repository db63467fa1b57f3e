package org.dvalin.writer.codeview.coff;

import static org.dvalin.formats.pe.Pe.*;

import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.dvalin.formats.io.ByteSink;
import org.dvalin.model.Address;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.dvalin.model.Program;
import org.dvalin.writer.codeview.records.CodeViewAddress;

/**
 * Writes {@code .xdata} with the {@code UNWIND_INFO} records, and {@code .pdata} with the {@code RUNTIME_FUNCTION}
 * entries that reference them.
 */
final class CoffUnwindWriter {
    private static final int FLAGS = IMAGE_SCN_CNT_INITIALIZED_DATA | IMAGE_SCN_ALIGN_4BYTES | IMAGE_SCN_MEM_READ;

    private final CoffFileBuilder file;
    private final CodeViewAddress.Resolver resolver;
    private final Section infos = new Section();
    private final Section table = new Section();
    private final Object2IntOpenHashMap<ByteBuffer> sharedInfos = new Object2IntOpenHashMap<>();
    private int infoSymbol = -1;

    private record Section(ByteSink bytes, ByteSink relocations) {
        Section() {
            this(new ByteSink(), new ByteSink());
        }

        void writeRva(int symbol, long offset) {
            CoffFileBuilder.writeRelocation(relocations, bytes.size(), symbol, IMAGE_REL_AMD64_ADDR32NB);
            bytes.u32(offset);
        }
    }

    private CoffUnwindWriter(CoffFileBuilder file, CodeViewAddress.Resolver resolver) {
        this.file = file;
        this.resolver = resolver;
    }

    /** Adds the two sections. Returns false, and adds nothing, if no method needs an entry. */
    static boolean write(
            Program program,
            CoffFileBuilder file,
            CodeViewAddress.Resolver resolver,
            Consumer<ModelException> unsupportedFrameHandler)
            throws IOException {
        CoffUnwindWriter tables = new CoffUnwindWriter(file, resolver);
        Map<Address, Code> byAddress = new HashMap<>();
        program.code().forEach(code -> byAddress.put(code.address(), code));
        for (Code code : program.code()) {
            List<UnwindFragment> fragments = List.of();
            try {
                fragments = UnwindFragment.of(code);
            } catch (ModelException e) {
                unsupportedFrameHandler.accept(e);
            }
            tables.add(code, fragments, byAddress.getOrDefault(code.partOf(), code));
        }
        if (tables.table.bytes.isEmpty()) {
            return false;
        }
        tables.endSection(".xdata", tables.infos);
        tables.endSection(".pdata", tables.table);
        return true;
    }

    private void add(Code code, List<UnwindFragment> fragments, Code entry) {
        for (UnwindFragment fragment : fragments) {
            if (infoSymbol < 0) {
                infoSymbol = file.symbols().addSectionSymbol(".xdata", file.getSectionNumber());
            }
            boolean primary = fragment.start() == 0 && code.partOf() == null;
            int info =
                    primary ? internUnwindInfo(fragment.prologue()) : addChainedUnwindInfo(fragment.prologue(), entry);
            addEntry(table, code, fragment.start(), fragment.end(), info);
        }
    }

    private int internUnwindInfo(PrologueEncoder prologue) {
        ByteSink info = new ByteSink(32);
        prologue.writeTo(info, false);
        return sharedInfos.computeIfAbsent(info.asBuffer(), key -> {
            int offset = infos.bytes.size();
            infos.bytes.bytes(info);
            return offset;
        });
    }

    /**
     * Chaining marks the fragments as one function, so that Windows does not treat a jump between them as a tail call.
     * The chain references an entry without unwind codes, since each fragment describes its complete frame.
     */
    private int addChainedUnwindInfo(PrologueEncoder prologue, Code entry) {
        int noCodes = internUnwindInfo(new PrologueEncoder(WindowsFrameLayout.ENTRY, 0));
        int offset = infos.bytes.size();
        prologue.writeTo(infos.bytes, true);
        addEntry(infos, entry, 0, entry.size(), noCodes);
        return offset;
    }

    private void addEntry(Section to, Code code, int start, int end, int info) {
        CodeViewAddress address = resolver.resolve(code.address(), code.size(), code.method());
        int symbol = file.symbols().getOrDeclare(String.valueOf(address.symbol()));
        to.writeRva(symbol, address.offset() + start);
        to.writeRva(symbol, address.offset() + end);
        to.writeRva(infoSymbol, info);
    }

    private void endSection(String name, Section section) throws IOException {
        file.append(section.bytes);
        file.endSection(name, FLAGS, section.relocations.asSource(name));
    }
}
