package org.dvalin.model;

import java.util.Comparator;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * An address in a program: a constant, or a symbol plus an addend that a linker or {@code attach} resolves.
 *
 * @param symbol the symbol name, which must not be empty or contain NUL; null for a constant address
 * @param offset the constant, or the addend
 */
public record Address(@Nullable String symbol, long offset) implements Comparable<Address> {
    private static final Comparator<@Nullable String> SYMBOL_ORDER = Comparator.nullsFirst(Comparator.naturalOrder());

    public Address {
        if (symbol != null) {
            ModelException.requireName(symbol, "symbol");
        }
    }

    /**
     * Creates a constant address.
     *
     * @param address the numeric address
     * @return an address without a symbol
     */
    public static Address of(long address) {
        return new Address(null, address);
    }

    /**
     * Creates a symbolic address.
     *
     * @param symbol the symbol name
     * @return the address of {@code symbol}, with addend 0
     * @throws ModelException if {@code symbol} is empty or contains NUL
     */
    public static Address symbol(String symbol) {
        return new Address(symbol, 0);
    }

    /**
     * Adds a displacement.
     *
     * @param bytes the displacement, which may be negative
     * @return an address with the same symbol and the sum as its offset
     */
    public Address plus(long bytes) {
        return new Address(symbol, offset + bytes);
    }

    /** Returns the constant address, where {@code symbols} maps each symbol to its linked address. */
    public Address resolve(ToLongFunction<String> symbols) {
        return symbol == null ? this : of(symbols.applyAsLong(symbol) + offset);
    }

    /** Whether the distance to {@code other} is known before linking. */
    public boolean hasSameBase(Address other) {
        return Objects.equals(symbol, other.symbol);
    }

    @Override
    public int compareTo(Address other) {
        int bySymbol = SYMBOL_ORDER.compare(symbol, other.symbol);
        return bySymbol != 0 ? bySymbol : Long.compare(offset, other.offset);
    }

    @Override
    public String toString() {
        String hex = "0x" + Long.toHexString(offset);
        return symbol == null ? hex : offset == 0 ? symbol : symbol + "+" + hex;
    }
}
