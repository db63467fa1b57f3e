package org.dvalin.writer.elf.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dvalin.testing.hex.HexListing.assertBytes;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.dvalin.formats.elf.SectionHeader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code .gdb_index} version 8 (the gdb manual, "Index Section Format"). */
class GdbIndexEncodingTest {
    private static final int ADDRESS_AREA = 3;
    private static final int SYMBOL_TABLE = 4;
    private static final int CONSTANT_POOL = 5;

    /** SHT_PROGBITS with SHF_ALLOC and SHF_EXECINSTR, from 0x1000 to 0x2000. */
    private static final List<SectionHeader> TEXT =
            List.of(new SectionHeader(1, ".text", 1, 6, 0x1000, 0x1000, 0x1000, 0, 0, 16, 0));

    private final GdbIndex index = new GdbIndex();

    @BeforeEach
    void addFirstUnit() {
        index.beginUnit(0, 0x40);
    }

    private ByteBuffer encode() {
        return ByteBuffer.wrap(index.encode(TEXT).toArray()).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static byte[] copyRange(ByteBuffer section, int start, int end) {
        byte[] bytes = new byte[Math.min(end, section.limit()) - start];
        section.get(start, bytes);
        return bytes;
    }

    private byte[] encodeAddressArea() {
        index.internName(List.of("f")).add(GdbIndex.Kind.FUNCTION);
        ByteBuffer section = encode();
        return copyRange(section, section.getInt(4 * ADDRESS_AREA), section.getInt(4 * SYMBOL_TABLE));
    }

    /** Returns the CU vector of {@code name}, or no bytes, by the manual's hash function and probe sequence. */
    private byte[] findVector(String name) {
        ByteBuffer section = encode();
        int table = section.getInt(4 * SYMBOL_TABLE);
        int pool = section.getInt(4 * CONSTANT_POOL);
        int slotCount = (pool - table) / 8;
        byte[] terminated = (name + "\0").getBytes(UTF_8);
        int hash = 0;
        for (byte octet : name.getBytes(UTF_8)) {
            hash = 67 * hash + (octet < 0 ? octet + 256 : Character.toLowerCase(octet)) - 113;
        }
        for (int probe = 0; probe < slotCount; probe++) {
            int slot = table + 8 * Integer.remainderUnsigned(hash + probe * (17 * hash | 1), slotCount);
            if (section.getLong(slot) == 0) {
                break;
            }
            int start = pool + section.getInt(slot);
            if (Arrays.equals(terminated, copyRange(section, start, start + terminated.length))) {
                int vector = pool + section.getInt(slot + 4);
                return copyRange(section, vector, vector + 4 + 4 * section.getInt(vector));
            }
        }
        return new byte[0];
    }

    @Test
    void writesEachArea() {
        index.addAddressRange(0x1000, 0x1010);
        index.internName(List.of("b")).add(GdbIndex.Kind.FUNCTION);
        assertBytes(index.encode(TEXT).toArray(), """
                08000000                                      # version
                18000000 28000000 28000000 3c000000 5c000000  # CUs, type units, addresses, symbols, pool
                0000000000000000 4000000000000000             # the CU's offset and length
                0010000000000000 1010000000000000 00000000    # low, high, CU index
                00*8 08000000 00000000 00*16                  # ('b' - 113) mod 4 is slot 1: name, vector
                01000000 00000030 'b' 00                      # the vector, and the name
                """);
    }

    /** Bits 28 to 30 are 1 for a type, 2 for a variable and 3 for a function. Bit 31 means static. */
    @ParameterizedTest
    @CsvSource({
        "CLASS, 10",
        "STATIC_TYPE, 90",
        "VARIABLE, 20",
        "STATIC_VARIABLE, a0",
        "FUNCTION, 30",
        "STATIC_FUNCTION, b0"
    })
    void kindIsInHighByte(GdbIndex.Kind kind, String highByte) {
        index.internName(List.of("name")).add(kind);
        assertBytes(findVector("name"), "01000000 000000" + highByte);
    }

    @Test
    void vectorListsEachUnitOnce() {
        GdbIndex.Name name = index.internName(List.of("Cart", "add"));
        name.add(GdbIndex.Kind.FUNCTION);
        name.add(GdbIndex.Kind.FUNCTION);
        index.beginUnit(0x40, 0x40);
        index.beginUnit(0x80, 0x40);
        name.add(GdbIndex.Kind.FUNCTION);
        assertBytes(findVector("Cart::add"), "02000000 00000030 02000030");
    }

    @Test
    void collidingHashesAreFoundByProbing() {
        // The hash ignores ASCII case, so these collide at every table size.
        List<String> names = List.of("ab", "Ab", "aB", "AB");
        for (String name : names) {
            index.beginUnit(0, 0);
            index.internName(List.of(name)).add(GdbIndex.Kind.VARIABLE);
        }
        for (int i = 0; i < names.size(); i++) {
            assertBytes(findVector(names.get(i)), "01000000 0" + (i + 1) + "000020");
        }
    }

    @Test
    void hashTakesUnsignedUtf8Bytes() {
        // Signed and unsigned bytes give the same slot in a table of up to 256 slots.
        for (int i = 0; i < 200; i++) {
            index.internName(List.of("filler" + i)).add(GdbIndex.Kind.VARIABLE);
        }
        index.internName(List.of("Été")).add(GdbIndex.Kind.CLASS);
        index.internName(List.of("類")).add(GdbIndex.Kind.CLASS);
        assertBytes(findVector("Été"), "01000000 00000010");
        assertBytes(findVector("類"), "01000000 00000010");
    }

    @Test
    void dottedNameIsListedForGdb13AndGdb18() {
        index.internName(List.of("shop.Cart")).add(GdbIndex.Kind.CLASS);
        assertBytes(findVector("shop.Cart"), "01000000 00000000");
        assertBytes(findVector("@::shop.Cart"), "01000000 00000010");
    }

    @Test
    void overlappingRangesAreSortedAndClipped() {
        index.addAddressRange(0x1010, 0x1030);
        index.beginUnit(0x40, 0x40);
        index.addAddressRange(0x1000, 0x1020);
        index.addAddressRange(0x1018, 0x1028);
        assertBytes(encodeAddressArea(), """
                0010000000000000 2010000000000000 01000000
                2010000000000000 3010000000000000 00000000
                """);
    }

    @Test
    void rangesOutsideCodeAreOmitted() {
        index.addAddressRange(0, 0x10);
        index.addAddressRange(0x1ff0, 0x2001);
        index.addAddressRange(0x1ff8, 0x2000);
        assertBytes(encodeAddressArea(), "f81f000000000000 0020000000000000 00000000");
    }

    @Test
    void nameThatGdbCanonicalizesPreventsIndex() {
        index.internName(List.of("vector<int>")).add(GdbIndex.Kind.CLASS);
        assertThat(index.encode(TEXT)).isNull();
    }
}
