package org.dvalin.rewriter.recovery;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.dvalin.model.AArch64Register;
import org.dvalin.model.Architecture;
import org.dvalin.model.Method;
import org.dvalin.model.Primitive;
import org.dvalin.model.Register;
import org.dvalin.model.Target;
import org.dvalin.model.Variable;
import org.dvalin.model.X64Register;

/** Where a GraalVM image passes the arguments of a Java method. References are passed as plain addresses. */
final class CallingConvention {
    private static final int FLOAT_REGISTER_COUNT = 8;
    private static final List<Register> X86_64_GENERAL =
            List.of(X64Register.RDI, X64Register.RSI, X64Register.RDX, X64Register.RCX, X64Register.R8, X64Register.R9);
    private static final List<Register> X86_64_FLOAT = listRegisters(X64Register.XMM0, FLOAT_REGISTER_COUNT);
    private static final List<Register> AARCH64_GENERAL = listRegisters(AArch64Register.X0, 8);
    private static final List<Register> AARCH64_FLOAT = listRegisters(AArch64Register.V0, FLOAT_REGISTER_COUNT);

    private CallingConvention() {}

    private static List<Register> listRegisters(Register first, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Objects.requireNonNull(first.architecture().findRegister(first.number() + (long) i)))
                .toList();
    }

    /**
     * Returns the register of each parameter at the first instruction, by {@link Variable#index}. Parameters on the stack
     * are omitted, since the tables do not record whether the image reserves a word below them. So are all on Windows,
     * whose registers differ.
     */
    static Map<Integer, Register> getParameterRegisters(Target target, Method method) {
        if (target == Target.WINDOWS_X86_64 || method.parameters().isEmpty()) {
            return Map.of();
        }
        boolean isX64 = target.architecture() == Architecture.X86_64;
        Iterator<Register> general = (isX64 ? X86_64_GENERAL : AARCH64_GENERAL).iterator();
        Iterator<Register> floating = (isX64 ? X86_64_FLOAT : AARCH64_FLOAT).iterator();
        Map<Integer, Register> assigned = new HashMap<>();
        for (Variable parameter : method.parameters()) {
            boolean isFloat =
                    parameter.type() instanceof Primitive primitive && primitive.kind() == Primitive.Kind.FLOAT;
            Iterator<Register> registers = isFloat ? floating : general;
            if (registers.hasNext()) {
                assigned.put(parameter.index(), registers.next());
            }
        }
        return assigned;
    }
}
