package org.dvalin.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.dvalin.model.Address;
import org.dvalin.model.Architecture;
import org.dvalin.model.CodeBuilder;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.model.Scope;
import org.dvalin.model.Variable;
import org.dvalin.testing.RandomProgram.SourceFrame;

/** One code range of a {@link RandomProgram}: a random walk over an inline tree that often re-enters earlier scopes. */
final class RandomBody {
    private static final int ROW_BYTES = 8;
    private static final int MAX_DEPTH = 24;
    private static final String INCLUDED_FILE = "gen/Included.kt";

    private final RandomProgram program;
    private final SplittableRandom random;
    private final int[] parents;
    private final int[] depths;
    private final int[] callees;
    private final int[] callLines;
    private final int[] offsets;
    private final int[] scopes;
    private final int[] lines;

    static int computeSize(int inlineScopes) {
        return ROW_BYTES * (2 * inlineScopes + 4);
    }

    RandomBody(RandomProgram program, SplittableRandom random, int method, int inlineScopes) {
        this.program = program;
        this.random = random;
        parents = new int[inlineScopes + 1];
        depths = new int[parents.length];
        callees = new int[parents.length];
        callLines = new int[parents.length];
        offsets = new int[computeSize(inlineScopes) / ROW_BYTES];
        scopes = new int[offsets.length];
        lines = new int[offsets.length];
        callees[0] = method;
        lines[0] = program.getFirstLine(method);
        lines[1] = lines[0] + 1;
        offsets[1] = ROW_BYTES;
        for (int row = 2, count = 1; row < offsets.length; row++) {
            int scope = random.nextInt(10) == 0 ? random.nextInt(count) : scopes[row - 1];
            while (scope != 0 && (depths[scope] == MAX_DEPTH || random.nextInt(3) == 0)) {
                scope = parents[scope];
            }
            if (random.nextInt(offsets.length - row) < parents.length - count) {
                parents[count] = scope;
                depths[count] = depths[scope] + 1;
                callees[count] = program.pickCallee(method, random);
                callLines[count] = pickLine(scope);
                scope = count++;
            }
            offsets[row] = ROW_BYTES * row + 4 * random.nextInt(2);
            scopes[row] = scope;
            lines[row] = pickLine(scope);
        }
    }

    private int pickLine(int scope) {
        return program.getFirstLine(callees[scope]) + random.nextInt(1, 40);
    }

    /** Some lines of every method come from another file. */
    private static boolean isIncluded(int line) {
        return line % 50 == 49;
    }

    void describeCode(CodeBuilder code, Method[] methods, ReferenceEncoding references, Address address) {
        Scope[] builtScopes = new Scope[parents.length];
        builtScopes[0] = code.root();
        for (int scope = 1; scope < builtScopes.length; scope++) {
            Scope caller = builtScopes[parents[scope]];
            String file = isIncluded(callLines[scope])
                    ? INCLUDED_FILE
                    : caller.method().source();
            builtScopes[scope] = code.inline(caller, methods[callees[scope]], file, callLines[scope]);
            if (random.nextInt(16) == 0) {
                code.discriminator(builtScopes[scope], random.nextInt(1, 300));
            }
        }
        for (int row = 0; row < offsets.length; row++) {
            Scope scope = builtScopes[scopes[row]];
            String file =
                    isIncluded(lines[row]) ? INCLUDED_FILE : scope.method().source();
            boolean statement = row < 2 || lines[row] == lines[row - 1] || random.nextInt(8) != 0;
            code.line(offsets[row], scope, file, lines[row], statement);
            if (scopes[row] != 0 && random.nextInt(64) == 0) {
                code.entry(scope, offsets[row]);
            }
            if (row % 4 == 1 && row + 1 < offsets.length) {
                List<Variable> variables = scope.method().variables();
                Variable variable = variables.get(random.nextInt(variables.size()));
                code.variable(scope, variable, offsets[row], offsets[row + 1], pickLocation(references, address));
            }
        }
        describeFrame(code.prologueEnd(ROW_BYTES), getRegister(references, 0).architecture());
    }

    private void describeFrame(CodeBuilder code, Architecture architecture) {
        int last = ROW_BYTES * offsets.length - 4;
        Register pointer = architecture.framePointer();
        if (random.nextBoolean()) {
            code.frame().allocate(4, 32).release(last, 32);
        } else {
            code.frame().push(4, pointer).setFramePointer(8, pointer).allocateDynamically(12);
            code.frame().resetStackPointer(last - 4, 0).pop(last, pointer);
        }
    }

    private Location pickLocation(ReferenceEncoding references, Address address) {
        Register register = getRegister(references, random.nextInt(6));
        return switch (random.nextInt(24)) {
            case 0 -> Location.constant(random.nextLong(), 8);
            case 1 -> Location.at(address);
            case 2 -> new Location.AddressOf(address);
            case 3 -> new Location.RegisterPlus(register, random.nextInt());
            case 4 -> new Location.Decoded(Location.register(register), references);
            case 5, 6, 7 -> Location.frame(-8L * random.nextInt(1, 5));
            case 8, 9, 10 -> Location.memory(register, 8L * random.nextInt(4));
            default -> Location.register(register);
        };
    }

    private static Register getRegister(ReferenceEncoding references, int number) {
        return Objects.requireNonNull(
                Objects.requireNonNull(references.base()).architecture().findRegister(number));
    }

    List<List<SourceFrame>> computeStacks() {
        List<List<SourceFrame>> stacks = new ArrayList<>();
        for (int offset = 0, row = 0; offset < ROW_BYTES * offsets.length; offset += 4) {
            row += row + 1 < offsets.length && offsets[row + 1] == offset ? 1 : 0;
            List<SourceFrame> stack = new ArrayList<>(List.of(createFrame(scopes[row], lines[row])));
            for (int scope = scopes[row]; scope != 0; scope = parents[scope]) {
                stack.add(createFrame(parents[scope], callLines[scope]));
            }
            stacks.add(stack);
        }
        return stacks;
    }

    private SourceFrame createFrame(int scope, int line) {
        String file = isIncluded(line) ? INCLUDED_FILE : program.getSourceFile(callees[scope]);
        return new SourceFrame(program.getMethodName(callees[scope]), file, line);
    }
}
