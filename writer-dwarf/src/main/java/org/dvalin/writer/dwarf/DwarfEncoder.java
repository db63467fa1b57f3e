package org.dvalin.writer.dwarf;

import static org.dvalin.formats.dwarf.DebugSection.INFO;

import java.io.IOException;
import java.util.function.ToLongFunction;
import org.dvalin.emitter.Emission;
import org.dvalin.emitter.Emitter;
import org.dvalin.model.Code;
import org.dvalin.model.ModelException;
import org.jspecify.annotations.Nullable;

/** Encodes a program as DWARF 5 compile units. The caller stores the sections in its object file format. */
public final class DwarfEncoder {
    /** Receives each unit in section order, for example to build a name index. */
    @FunctionalInterface
    public interface UnitListener {
        /** Called after {@code unit} was appended to {@code .debug_info} at {@code offset}, with {@code size} bytes. */
        void accept(EncodedUnit unit, long offset, long size);
    }

    /** With their variables, this many inlined calls occupy about the 4 GiB that DWARF32 offsets can address. */
    private static final long MAX_INLINED_CALLS = 200_000_000;

    private final @Nullable ToLongFunction<String> symbols;
    private final @Nullable RelocationSink relocations;
    private final UnitEncoder.Options options;

    private DwarfEncoder(
            @Nullable ToLongFunction<String> symbols,
            @Nullable RelocationSink relocations,
            UnitEncoder.Options options) {
        this.options = options;
        this.symbols = symbols;
        this.relocations = relocations;
    }

    /** Returns an encoder for an object file. It uses the indexed forms, which need the fewest relocations. */
    public static DwarfEncoder forObjectFile(RelocationSink relocations) {
        return new DwarfEncoder(null, relocations, UnitEncoder.Options.DEFAULT);
    }

    /** Returns an encoder for a linked file. It uses the direct forms. Any thread may call {@code symbols}. */
    public static DwarfEncoder forLinkedFile(ToLongFunction<String> symbols) {
        return new DwarfEncoder(symbols, null, UnitEncoder.Options.DEFAULT);
    }

    /** Returns an encoder that also fills {@link EncodedUnit#namedDies}. */
    public DwarfEncoder withNamedDies() {
        return new DwarfEncoder(symbols, relocations, new UnitEncoder.Options(true, options.writesSiblings()));
    }

    /** Returns an encoder that omits {@code DW_AT_sibling}. dsymutil warns about that of a last child, and drops all. */
    public DwarfEncoder withoutSiblings() {
        return new DwarfEncoder(symbols, relocations, new UnitEncoder.Options(options.collectsNamedDies(), false));
    }

    /**
     * Appends the units of {@code emission} to {@code sections}, which may already have content only for a linked file.
     *
     * @throws ModelException if a section would exceed the 4 GiB of DWARF32
     */
    public void encode(Emission emission, SectionBuffers sections, UnitListener listener) throws IOException {
        requireDwarf32Capacity(emission);
        UnitJoiner joiner = new UnitJoiner(sections, relocations);
        DeclarationCache cache = new DeclarationCache(emission);
        emission.<EncodedUnit>encodeUnits(() -> new UnitEncoder(emission, cache, symbols, options)::encode, unit -> {
            long offset = sections.getBuffer(INFO).size();
            joiner.append(unit.sections());
            listener.accept(unit, offset, sections.getBuffer(INFO).size() - offset);
        });
        joiner.finish();
    }

    private static void requireDwarf32Capacity(Emission emission) {
        long callCount =
                emission.program().code().stream().mapToLong(Code::inlineCount).sum();
        if (callCount > MAX_INLINED_CALLS && emission.options().maxInlineDepth() == Emitter.UNLIMITED) {
            throw new ModelException(
                    "the program",
                    callCount + " inlined calls exceed the " + MAX_INLINED_CALLS
                            + " that DWARF32 can address; limit the inline depth");
        }
    }
}
