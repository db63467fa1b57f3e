package org.dvalin.emitter;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.dvalin.model.Address;
import org.dvalin.model.ModelException;

/** Machine instructions labeled by a global symbol, for a backend that has no object writer. */
public final class MachineCode {
    private final String symbol;
    private final byte[] bytes;
    private final SortedMap<Integer, String> calls = new TreeMap<>();

    /**
     * Creates machine code without call relocations.
     *
     * @param symbol the global symbol to define at the first byte
     * @param bytes the instructions; the array is not copied, and must not change until the object is written
     * @throws ModelException if {@code symbol} is empty or contains NUL
     */
    public MachineCode(String symbol, byte[] bytes) {
        this.symbol = Address.symbol(symbol).toString();
        this.bytes = bytes;
    }

    /**
     * Adds a relocation for a direct call.
     *
     * @param offset on x86-64 the offset of the call's 32-bit displacement, and on AArch64 that of the {@code bl}
     * @param callee the target symbol, defined in this object or another
     * @return this object
     * @throws ModelException if the 4 bytes at {@code offset} are outside the code, or {@code callee} is empty or
     *     contains NUL
     */
    public MachineCode call(int offset, String callee) {
        if (offset < 0 || offset > size() - Integer.BYTES) {
            throw new ModelException(symbol, "the call of " + callee + " at offset " + offset + " is outside the code");
        }
        calls.put(offset, Address.symbol(callee).toString());
        return this;
    }

    /**
     * Returns the start address.
     *
     * @return the symbolic address of the first byte
     */
    public Address address() {
        return Address.symbol(symbol);
    }

    /**
     * Returns the code size.
     *
     * @return the size in bytes
     */
    public int size() {
        return bytes.length;
    }

    /**
     * Returns the symbol.
     *
     * @return the name of the global symbol at the first byte
     */
    public String symbol() {
        return symbol;
    }

    /**
     * Returns the instructions.
     *
     * @return the array passed to the constructor, not a copy
     */
    public byte[] bytes() {
        return bytes;
    }

    /**
     * Returns the call relocations.
     *
     * @return an unmodifiable map from offset to target symbol, in ascending offset order
     */
    public Map<Integer, String> calls() {
        return Collections.unmodifiableMap(calls);
    }
}
