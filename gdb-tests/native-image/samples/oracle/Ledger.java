package oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Posts pseudo-random transfers to accounts. Values are large and rarely repeat, so a wrong one is recognizable. */
public final class Ledger {
    enum Kind {
        DEPOSIT,
        WITHDRAWAL,
        FEE
    }

    record Transfer(int id, Kind kind, long cents, String memo) {}

    static final class Account {
        final int id;
        long balance;

        Account(int id, long balance) {
            this.id = id;
            this.balance = balance;
        }
    }

    static final class OverdraftException extends Exception {
        final long shortfall;

        OverdraftException(long shortfall) {
            super(null, null, false, false);
            this.shortfall = shortfall;
        }
    }

    private final Map<Integer, Account> accounts = new HashMap<>();
    private long state;

    private Ledger(long seed) {
        state = seed * 2654435761L + 12345;
    }

    private int nextInt(int bound) {
        long next = state * 6364136223846793005L + 1442695040888963407L;
        state = next;
        int bits = (int) (next >>> 33);
        return bits % bound;
    }

    private Transfer createTransfer(int id) {
        int choice = nextInt(3000);
        Kind kind = Kind.values()[choice % 3];
        long cents = 1000L + nextInt(900_000);
        String memo = "transfer " + id;
        return new Transfer(id, kind, cents, memo);
    }

    private static long post(Account account, Transfer transfer) throws OverdraftException {
        long before = account.balance;
        long change;
        switch (transfer.kind()) {
            case DEPOSIT -> change = transfer.cents();
            case WITHDRAWAL -> change = -2 * transfer.cents();
            default -> change = -(transfer.cents() / 17 + 31);
        }
        long after = before + change;
        if (after < 0) {
            throw new OverdraftException(-after);
        }
        account.balance = after;
        return after;
    }

    private long postAll(List<Transfer> transfers, int firstAccount) {
        long rejected = 577;
        long highest = -977;
        for (Transfer transfer : transfers) {
            int key = firstAccount + transfer.id() % 3;
            Account account = accounts.get(key);
            try {
                long balance = post(account, transfer);
                if (balance > highest) {
                    highest = balance;
                }
            } catch (OverdraftException overdraft) {
                long shortfall = overdraft.shortfall;
                rejected += shortfall;
            } finally {
                state += key;
            }
        }
        return highest * 31 + rejected;
    }

    private static double compound(double principal, double rate, int periods) {
        double amount = principal;
        float fees = 1.25f;
        for (int period = 0; period < periods; period++) {
            double interest = amount * rate;
            amount += interest;
            fees = fees * 1.5f + (float) interest;
        }
        return amount - fees;
    }

    private static int checksum(String text, int salt) {
        int hash = salt;
        for (int index = 0; index < text.length(); index++) {
            char letter = text.charAt(index);
            byte low = (byte) (letter * 7);
            short mixed = (short) (low * 549);
            boolean odd = (mixed & 2) != 0;
            hash = hash * 33 + (odd ? mixed : letter);
        }
        return hash;
    }

    private static long gcd(long first, long second) {
        if (second == 0) {
            return first;
        }
        long remainder = first % second;
        long divisor = gcd(second, remainder);
        return divisor;
    }

    private static void sort(long[] amounts) {
        for (int next = 1; next < amounts.length; next++) {
            long amount = amounts[next];
            int slot = next - 1;
            while (slot >= 0 && amounts[slot] > amount) {
                amounts[slot + 1] = amounts[slot];
                slot--;
            }
            amounts[slot + 1] = amount;
        }
    }

    private static long sumDeposits(List<Transfer> transfers, long minimum) {
        return transfers.stream()
                .filter(transfer -> transfer.kind() != Kind.FEE && transfer.cents() > minimum)
                .mapToLong(transfer -> {
                    long rounded = transfer.cents() / 100 * 100;
                    return rounded + minimum;
                })
                .sum();
    }

    /** The collector moves objects here. {@code draft} is dead at that point, and {@code summary} is live. */
    private long audit(List<Transfer> transfers, int round) {
        Account draft = new Account(9000 + round, state >>> 40);
        accounts.put(draft.id, draft);
        String summary = "audit " + draft.balance;
        int[] counts = new int[5 + round];
        int salt = checksum(summary, 40_503 + round);
        System.gc();
        for (Transfer transfer : transfers) {
            counts[transfer.kind().ordinal()] += transfer.memo().length();
        }
        return counts[0] + 3L * counts[1] + summary.length() + salt;
    }

    private static long settleOnVirtualThread(long total, int round) throws InterruptedException {
        long[] result = new long[1];
        Thread thread = Thread.ofVirtual().start(() -> {
            String label = "settlement " + round;
            long share = total / 7 + 811;
            Thread.yield();
            int digest = checksum(label, (int) share);
            result[0] = share ^ digest;
        });
        thread.join();
        return result[0];
    }

    public static long run(long seed, int rounds) throws InterruptedException {
        Ledger ledger = new Ledger(seed);
        int firstAccount = 4100 + (int) (seed % 89);
        for (int id = firstAccount; id < firstAccount + 3; id++) {
            ledger.accounts.put(id, new Account(id, 200_000L + ledger.nextInt(500_000)));
        }
        long total = seed + 1009;
        for (int round = 0; round < rounds; round++) {
            List<Transfer> transfers = new ArrayList<>();
            long[] amounts = new long[6];
            for (int index = 0; index < amounts.length; index++) {
                Transfer transfer = ledger.createTransfer(7000 + 10 * round + index);
                transfers.add(transfer);
                amounts[index] = transfer.cents();
            }
            total += ledger.postAll(transfers, firstAccount);
            sort(amounts);
            long median = amounts[3];
            double forecast = compound(median / 3.0, 0.0125 * (round + 1), 4 + round % 2);
            total += (long) forecast + gcd(median, amounts[1]);
            total += sumDeposits(transfers, amounts[0]);
            total += ledger.audit(transfers, round);
            total ^= settleOnVirtualThread(total, round);
        }
        return total;
    }
}
