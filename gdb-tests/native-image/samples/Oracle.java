import java.util.Arrays;

/**
 * Runs one of several deterministic programs, so that one image serves them all: {@code oracle PROGRAM SEED ROUNDS}.
 * Any other arguments go to {@code shop.Till}.
 */
public class Oracle {
    public static void main(String[] args) throws Exception {
        String program = args.length > 0 ? args[0] : "";
        long seed = args.length > 2 ? Long.parseLong(args[1]) : 7919;
        int rounds = args.length > 2 ? Integer.parseInt(args[2]) : 3;
        switch (program) {
            case "ledger" -> System.out.println(oracle.Ledger.run(seed, rounds));
            case "routes" -> System.out.println(oracle.Routes.run(seed, rounds));
            case "warehouse" -> System.out.println(oracle.Warehouse.run(seed, rounds));
            case "scopes" -> System.out.println(shop.Scopes.run(seed, rounds));
            default -> shop.Till.main(Arrays.copyOf(args, args.length));
        }
    }
}
