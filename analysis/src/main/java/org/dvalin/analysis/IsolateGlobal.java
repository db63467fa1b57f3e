package org.dvalin.analysis;

import com.github.icedland.iced.x86.Instruction;
import com.github.icedland.iced.x86.Mnemonic;
import com.github.icedland.iced.x86.Register;
import com.github.icedland.iced.x86.dec.ByteArrayCodeReader;
import com.github.icedland.iced.x86.dec.Decoder;
import java.util.OptionalLong;

/**
 * Finds the C global in which GraalVM's segfault handler keeps the isolate, whose address is the heap base. It is 0
 * before the first isolate is created and -1 after the second. It has no symbol, so only the code that writes it shows
 * where it is.
 */
public final class IsolateGlobal {
    private IsolateGlobal() {}

    /** Whether the method {@code methodName} of the class with the binary name {@code className} writes the global. */
    public static boolean isWriter(String className, String methodName) {
        return className.equals("com.oracle.svm.core.SubstrateSegfaultHandler$SingleIsolateSegfaultSetup")
                && methodName.equals("afterCreateIsolate");
    }

    /**
     * The address of the global relative to the start of {@code code}, which is that method's linked x86-64 code. Empty
     * unless the code has a {@code cmpxchg} and exactly one RIP-relative address.
     */
    public static OptionalLong findOffset(byte[] code) {
        Decoder decoder = new Decoder(64, new ByteArrayCodeReader(code));
        OptionalLong offset = OptionalLong.empty();
        boolean swaps = false;
        while (decoder.getIP() < code.length) {
            Instruction instruction = decoder.decode();
            swaps |= instruction.getMnemonic() == Mnemonic.CMPXCHG;
            if (instruction.getMemoryBase() == Register.RIP) {
                long target = instruction.getMemoryDisplacement64();
                if (instruction.getMnemonic() != Mnemonic.LEA || offset.orElse(target) != target) {
                    return OptionalLong.empty();
                }
                offset = OptionalLong.of(target);
            }
        }
        return swaps ? offset : OptionalLong.empty();
    }
}
