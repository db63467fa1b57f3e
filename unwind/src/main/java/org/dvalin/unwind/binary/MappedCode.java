package org.dvalin.unwind.binary;

import java.util.List;
import java.util.function.Consumer;
import org.dvalin.formats.BadInputException;
import org.dvalin.unwind.CodeModule;
import org.dvalin.unwind.UnwindTables;
import org.dvalin.unwind.capture.Mapping;
import org.dvalin.unwind.symbols.SourceFrame;
import org.jspecify.annotations.Nullable;

/** One mapping of a capture, whose file is resolved on first use. Thread-safe. */
public final class MappedCode implements CodeModule {
    private record ResolvedBinary(Binary binary, long bias) {}

    private final Mapping mapping;
    private final BinaryResolver binaries;
    private final Consumer<String> warnings;
    /** Threads may race to set this, and all set an equal value. */
    private @Nullable ResolvedBinary resolved;

    MappedCode(Mapping mapping, BinaryResolver binaries, Consumer<String> warnings) {
        this.mapping = mapping;
        this.binaries = binaries;
        this.warnings = warnings;
    }

    private ResolvedBinary resolveBinary() {
        ResolvedBinary result = resolved;
        if (result == null) {
            Binary binary = binaries.resolveBinary(mapping);
            result = new ResolvedBinary(binary, binary.computeBias(mapping));
            resolved = result;
        }
        return result;
    }

    /** The name of the file, without its directory. */
    public String getFileName() {
        return mapping.getFileName();
    }

    public boolean contains(long address) {
        return address >= mapping.start() && address < mapping.end();
    }

    @Override
    public long bias() {
        return resolveBinary().bias();
    }

    @Override
    public @Nullable UnwindTables tables() {
        return resolveBinary().binary().tables();
    }

    /** Returns the inline stack at a runtime address, innermost first, or an empty list if it is unknown. */
    public List<SourceFrame> findFrames(long address) {
        try {
            return resolveBinary().binary().findFrames(address - bias());
        } catch (BadInputException e) {
            warnings.accept(e.getMessage() + "; some frames have no name");
            return List.of();
        }
    }
}
