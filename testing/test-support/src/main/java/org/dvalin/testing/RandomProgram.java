package org.dvalin.testing;

import static org.dvalin.model.Primitive.INT;
import static org.dvalin.model.Primitive.LONG;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.dvalin.model.Access;
import org.dvalin.model.Address;
import org.dvalin.model.ClassBuilder;
import org.dvalin.model.ClassDef;
import org.dvalin.model.ClassRef;
import org.dvalin.model.Field;
import org.dvalin.model.Location;
import org.dvalin.model.Method;
import org.dvalin.model.MethodBuilder;
import org.dvalin.model.Primitive;
import org.dvalin.model.Program;
import org.dvalin.model.ProgramBuilder;
import org.dvalin.model.ReferenceEncoding;
import org.dvalin.model.Register;
import org.dvalin.model.StaticField;
import org.dvalin.model.Target;
import org.dvalin.model.Type;
import org.dvalin.model.work.Progress;
import org.dvalin.model.work.Workers;

/**
 * A pseudo-random program of any size that uses every part of the model. It computes its inline stacks independently of
 * the model, so it serves as a test oracle.
 *
 * <p>Its code consists of <em>ranges</em>: one for each method, then a cold range for every eighth method. Adjacent
 * ranges belong to different classes.
 */
public final class RandomProgram {
    /** The symbol that {@link #getBlockAddress} addresses are relative to. */
    public static final String CODE_SYMBOL = "generated_code";

    /** The sample big-full has this many inlined calls for each pair of a class and a method in its code. */
    private static final int CALLS_PER_CALLEE = 9;

    private static final int MIN_CALLEE_COUNT = 8;
    private static final int SPLIT_INTERVAL = 8;
    private static final ClassRef HEADER = ClassRef.of("header");
    private static final ClassRef HANDLE = ClassRef.of("handle");
    private static final ClassRef SHAPE = ClassRef.of("gen.Shape");

    private final long seed;
    private final int classCount;
    private final int methodCount;
    private final long inlineScopeCount;
    private final long[] starts;

    /** One frame of an inline stack, with the method as in {@code gen.p1.C1::m21}. */
    public record SourceFrame(String method, String file, int line) {}

    /** A program with exactly these counts, apart from three more classes that have no code. */
    public RandomProgram(long seed, int classCount, int methodCount, long inlineScopeCount) {
        this.seed = seed;
        this.classCount = classCount;
        this.methodCount = methodCount;
        this.inlineScopeCount = inlineScopeCount;
        starts = new long[methodCount + methodCount / SPLIT_INTERVAL + 1];
        for (int range = 0; range < getRangeCount(); range++) {
            starts[range + 1] = (starts[range] + getRangeSize(range) + 15) & -16;
        }
    }

    /** A few dozen methods, for property tests. */
    public static RandomProgram createSmall(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return new RandomProgram(seed, random.nextInt(1, 12), random.nextInt(12, 40), random.nextInt(1500));
    }

    public int getRangeCount() {
        return starts.length - 1;
    }

    /** Returns the size of {@code range} in bytes, a multiple of 8. Rows start at multiples of 4. */
    public int getRangeSize(int range) {
        return RandomBody.computeSize(getScopeCount(range));
    }

    /** Returns the offset of {@code range} when all ranges are laid out in one block. */
    public long getRangeStart(int range) {
        return starts[range];
    }

    public long getBlockSize() {
        return starts[getRangeCount()];
    }

    public static String getSymbolName(int range) {
        return "generated_" + range;
    }

    /** Returns the address of {@code range} when each range has its own symbol. */
    public static Address getOwnSymbolAddress(int range) {
        return Address.symbol(getSymbolName(range));
    }

    /** Returns the address of {@code range} as its {@link #getRangeStart} relative to {@link #CODE_SYMBOL}. */
    public Address getBlockAddress(int range) {
        return Address.symbol(CODE_SYMBOL).plus(getRangeStart(range));
    }

    /** The name of a method, as in {@link SourceFrame}. Method {@code i} is entered in range {@code i}. */
    public String getMethodName(int method) {
        return getClassRef(method % classCount).name() + "::m" + method;
    }

    /** The inline stack at each fourth byte of a range, innermost frame first. */
    public List<List<SourceFrame>> computeStacks(int range) {
        return createBody(range).computeStacks();
    }

    public Program build(Target target, IntFunction<Address> addressOfRange) {
        return build(target, addressOfRange, 0, Workers.onAllCores().threads());
    }

    /** Submits classes, methods and code from several threads, in an order that {@code shuffleSeed} determines. */
    public Program build(Target target, IntFunction<Address> addressOfRange, long shuffleSeed, int threads) {
        Workers workers = new Workers(threads, Progress.NONE);
        Register heap = Objects.requireNonNull(target.architecture().findRegister(14));
        ReferenceEncoding references = new ReferenceEncoding(4, heap, 1, 3);
        ProgramBuilder program = Program.builder(target).references(references);
        program.defineClass(HEADER, c -> c.kind(ClassDef.Kind.STRUCT).field("hub", LONG, 0));
        program.defineClass(HANDLE, c -> c.aliasOf(LONG.pointer()));
        program.defineClass(SHAPE, c -> c.implementor(getClassRef(0)));
        program.global("gen.Shape.class", HEADER.embedded(), Location.at(addressOfRange.apply(0)));
        workers.<Integer>forEach(
                "defining classes",
                shuffleIndices(classCount, shuffleSeed),
                () -> index -> program.defineClass(getClassRef(index), c -> describe(index, c, references, heap)));
        Method[] defined = new Method[methodCount];
        workers.<Integer>forEach(
                "defining methods",
                shuffleIndices(methodCount, shuffleSeed),
                () -> index -> defined[index] =
                        program.defineMethod(getClassRef(index % classCount), "m" + index, m -> describe(index, m)));
        workers.<Integer>forEach(
                "describing code",
                shuffleIndices(getRangeCount(), shuffleSeed),
                () -> range -> program.code(
                        defined[getMethodIndex(range)], addressOfRange.apply(range), getRangeSize(range), code -> {
                            createBody(range).describeCode(code, defined, references, addressOfRange.apply(range));
                            if (range >= methodCount) {
                                code.partOf(addressOfRange.apply(getMethodIndex(range)));
                            }
                        }));
        return program.build();
    }

    private void describe(int index, ClassBuilder c, ReferenceEncoding references, Register heap) {
        SplittableRandom random = createRandom(index, 1);
        ClassRef other = getClassRef(random.nextInt(classCount));
        c.source(getSourceFile(index)).superclass(index % 4 == 0 ? HEADER : getClassRef(index - 1));
        int offset = 8 + 64 * (index % 4);
        List<Type> types = List.of(
                INT,
                Primitive.DOUBLE,
                new Primitive("u16", Primitive.Kind.UNSIGNED, 2),
                other,
                other.encoded(references),
                new Type.Encoded(other, ReferenceEncoding.relativeTo(heap), "wide." + other.name()),
                new Type.Array(Primitive.BYTE, 8),
                HANDLE,
                SHAPE,
                ClassRef.of("gen.Opaque"));
        for (int field = 0, count = random.nextInt(8); field < count; field++) {
            Access access = Access.values()[random.nextInt(3)];
            c.field(new Field("f" + field, types.get(random.nextInt(types.size())), offset + 8 * field, access));
        }
        c.staticField("shared", INT, Location.memory(heap, 8L * index));
        c.staticField(new StaticField("unused", other, null, Access.PRIVATE));
    }

    private void describe(int index, MethodBuilder m) {
        SplittableRandom random = createRandom(index, 2);
        m.line(getFirstLine(index)).returns(random.nextBoolean() ? INT : Primitive.VOID);
        m.access(Access.values()[random.nextInt(3)]);
        if (random.nextInt(16) == 0) {
            m.synthetic();
        }
        if (random.nextBoolean()) {
            m.receiver();
        }
        m.parameter("other", getClassRef(random.nextInt(classCount))).local("größe", LONG, getFirstLine(index) + 1);
    }

    private RandomBody createBody(int range) {
        return new RandomBody(this, createRandom(range, 3), getMethodIndex(range), getScopeCount(range));
    }

    private int getMethodIndex(int range) {
        return range < methodCount ? range : (range - methodCount) * SPLIT_INTERVAL;
    }

    /** Each pair of adjacent ranges splits a fixed count randomly, so that sizes vary and the total is exact. */
    private int getScopeCount(int range) {
        int first = range & -2;
        int next = Math.min(first + 2, getRangeCount());
        int pairTotal = (int) (inlineScopeCount * next / getRangeCount() - inlineScopeCount * first / getRangeCount());
        int firstCount = next == first + 1 ? pairTotal : createRandom(first, 4).nextInt(pairTotal + 1);
        return range == first ? firstCount : pairTotal - firstCount;
    }

    /**
     * As in real programs, a few methods are inlined nearly everywhere and most hardly at all, and the code of one class
     * inlines the same ones again and again.
     */
    int pickCallee(int method, SplittableRandom random) {
        long choice = random.nextLong(MIN_CALLEE_COUNT + inlineScopeCount / classCount / CALLS_PER_CALLEE);
        double rank = new SplittableRandom((choice << 32) + seed * classCount + method % classCount).nextDouble();
        return (int) Math.pow(methodCount + 1.0, rank) - 1;
    }

    /** The source file of a class, or of a method. */
    String getSourceFile(int index) {
        return getClassRef(index % classCount).name().replace('.', '/') + ".java";
    }

    int getFirstLine(int method) {
        return 10 + 50 * (method / classCount);
    }

    private static ClassRef getClassRef(int index) {
        return ClassRef.of("gen.p" + index % 100 + ".C" + index);
    }

    private SplittableRandom createRandom(int index, int purpose) {
        return new SplittableRandom((seed << 32) + 8L * index + purpose);
    }

    private static List<Integer> shuffleIndices(int count, long shuffleSeed) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(order, new Random(shuffleSeed));
        return order;
    }
}
