package shop;

/** Variables that share a name, and statics of every kind. */
public final class Scopes {
    enum Size {
        SMALL(3),
        LARGE(11);

        final int ounces;

        Size(int ounces) {
            this.ounces = ounces;
        }
    }

    /** Its initializer has no side effect, so the image builder can evaluate it. */
    static final class Defaults {
        static final int[] PRIMES = {2, 3, 5};
        static final String CURRENCY = new String("EUR");
        static int retryCount = 4;
        static int writeOnlyCount = 42;
        static String writeOnlyLabel = "initial";
    }

    static final int MAX_ITEMS = 250;
    static final long MAX_CENTS = 9_000_000_000L;
    static final double TAX_RATE = 0.19;
    static final char SEPARATOR = ';';
    static final boolean ENABLED = true;
    static final String GREETING = "welcome";
    static final long START_NANOS = System.nanoTime();
    static final StringBuilder LOG = new StringBuilder("log");

    static int writeOnly = 77;
    static long total = 5;
    static Size lastSize = Size.SMALL;

    static long reuseNames(long seed, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            int value = (int) seed + i;
            sum += record(value); // FIRST_BLOCK
        }
        for (int i = 100; i < 100 + count; i++) {
            String value = "item " + i; // CONCATENATE
            sum += record(value.length()); // SECOND_BLOCK
        }
        if (count > 1) {
            double value = seed / 4.0;
            sum += record((long) value); // THIRD_BLOCK
        }
        long before = record(total); // STATIC_IN_SCOPE
        {
            long total = seed * 3;
            sum += record(total); // LOCAL_HIDES_STATIC
        }
        return sum + before + record(total); // STATIC_AGAIN
    }

    static long record(long amount) {
        LOG.append(amount).append(SEPARATOR);
        return amount + LOG.length();
    }

    static int check(int count) {
        if (count > MAX_ITEMS) {
            throw new IllegalArgumentException("too many: " + count); // THROW
        }
        return count;
    }

    public static long run(long seed, int rounds) throws InterruptedException {
        long result = reuseNames(seed, check(rounds)); // BEFORE_WRITES
        writeOnly = rounds;
        Defaults.writeOnlyCount = rounds;
        Defaults.writeOnlyLabel = GREETING;
        Defaults.retryCount += rounds;
        lastSize = rounds > 2 ? Size.LARGE : Size.SMALL;
        total += lastSize.ounces + Defaults.PRIMES[rounds % 3] + Defaults.CURRENCY.length() + Defaults.retryCount;
        try {
            check(MAX_ITEMS + rounds);
        } catch (IllegalArgumentException expected) {
            expected.printStackTrace(System.out);
        }
        Thread.sleep(1); // SLEEP
        return result + total + (ENABLED && START_NANOS != 0 ? (long) (MAX_CENTS * TAX_RATE) : 0); // END
    }
}
