package org.dvalin.model;

import org.jspecify.annotations.Nullable;

/** The location of the value of a variable or static field. */
public sealed interface Location {
    /**
     * Creates a register location.
     *
     * @param register the register that holds the value
     * @return an {@link InRegister}
     */
    static Location register(Register register) {
        return new InRegister(register);
    }

    /**
     * Creates a register-relative memory location.
     *
     * @param base the register, whose current value is the base address
     * @param offset the byte offset from {@code base}
     * @return an {@link InMemory}
     */
    static Location memory(Register base, long offset) {
        return new InMemory(base, offset);
    }

    /**
     * Creates a CFA-relative memory location, which stays valid while the stack pointer moves.
     *
     * @param offset the byte offset from the caller's stack pointer before its call
     * @return an {@link InFrame}
     */
    static Location frame(long offset) {
        return new InFrame(offset);
    }

    /**
     * Creates a static memory location.
     *
     * @param address the address of the value
     * @return an {@link AtAddress}
     */
    static Location at(Address address) {
        return new AtAddress(address);
    }

    /**
     * Creates a constant value.
     *
     * @param bits the value, truncated to its low {@code size} bytes
     * @param size the size in bytes
     * @return a {@link Constant}
     * @throws ModelException if {@code size} is not from 1 to 8
     */
    static Location constant(long bits, int size) {
        return new Constant(bits, size);
    }

    /**
     * Returns the register that holds the value or that its address or value is relative to.
     *
     * @return the register, or null if there is none
     */
    default @Nullable Register register() {
        return null;
    }

    /**
     * The value is in a register.
     *
     * @param register the register that holds the value
     */
    record InRegister(@Override Register register) implements Location {}

    /**
     * The value is in memory at {@code register + offset}.
     *
     * @param register the base register
     * @param offset the byte offset from {@code register}
     */
    record InMemory(@Override Register register, long offset) implements Location {}

    /**
     * The value is in memory, relative to the {@linkplain FrameState CFA}.
     *
     * @param offset the byte offset from the CFA
     */
    record InFrame(long offset) implements Location {}

    /**
     * The value is in memory at a fixed address.
     *
     * @param address the address of the value
     */
    record AtAddress(Address address) implements Location {}

    /**
     * The value is a compile-time constant without storage.
     *
     * @param bits the value, truncated to its low {@code size} bytes
     * @param size the size in bytes, from 1 to 8
     */
    record Constant(long bits, int size) implements Location {
        public Constant {
            if (size < 1 || size > 8) {
                throw new ModelException("constant " + bits, "its size must be from 1 to 8 bytes, not " + size);
            }
            bits &= -1L >>> (64 - 8 * size);
        }
    }

    /**
     * The value is {@code register + offset} itself, as for a reference to an object in the image heap.
     *
     * @param register the base register
     * @param offset the addend
     */
    record RegisterPlus(@Override Register register, long offset) implements Location {}

    /**
     * The value is a fixed address itself.
     *
     * @param address the value
     */
    record AddressOf(Address address) implements Location {}

    /**
     * The value is the decoded address of an encoded reference. Zero decodes to null.
     *
     * @param stored the location of the reference: an {@link InRegister}, {@link InMemory} or {@link InFrame}
     * @param encoding how the reference decodes to an address
     */
    record Decoded(Location stored, ReferenceEncoding encoding) implements Location {
        public Decoded {
            if (!(stored instanceof InRegister || stored instanceof InMemory || stored instanceof InFrame)) {
                throw new ModelException(stored, "an encoded reference must be in a register or a stack slot");
            }
        }

        @Override
        public @Nullable Register register() {
            return stored.register();
        }
    }
}
