package org.dvalin.reader.frame;

/**
 * A common information entry, shared by several {@link Fde}s (DWARF 5 section 6.4.1; LSB 10.6.1.1). Offsets are
 * relative to the start of the section.
 *
 * @param instructions the offset of the initial instructions, which extend to {@code end}
 * @param augmented whether each FDE specifies the length of its augmentation data
 * @param signalFrame whether the caller was interrupted, so that its address is not a return address
 * @param personalityField the offset of the personality routine pointer, or {@link Fde#NO_FIELD}
 */
public record Cie(
        long offset,
        long instructions,
        long end,
        long codeAlignment,
        long dataAlignment,
        int returnAddressRegister,
        boolean augmented,
        boolean signalFrame,
        int addressEncoding,
        int lsdaEncoding,
        int personalityEncoding,
        long personalityField) {}
