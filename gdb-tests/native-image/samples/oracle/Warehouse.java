package oracle;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Parses, prices and packs pseudo-random orders. */
public final class Warehouse {
    sealed interface Item permits Box, Drum {}

    record Box(int id, int width, int height, float density) implements Item {}

    record Drum(int id, double radius, long grams) implements Item {}

    static final class Node {
        final int id;
        Node left;
        Node right;

        Node(int id) {
            this.id = id;
        }
    }

    static final class Dock implements AutoCloseable {
        final int id;
        long load = 8191;

        Dock(int id) {
            this.id = id;
        }

        synchronized void add(long grams) {
            long previous = load;
            load = previous + grams;
        }

        @Override
        public void close() {
            load = -load;
        }
    }

    private static long mix(long value) {
        value = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
        value = (value ^ value >>> 27) * 0x94d049bb133111ebL;
        return value ^ value >>> 31;
    }

    private static int parseQuantity(String text) {
        int quantity = 0;
        int position = text.indexOf(':') + 1;
        do {
            char digit = text.charAt(position++);
            if (digit < '0' || digit > '9') {
                throw new IllegalStateException(text);
            }
            quantity = quantity * 10 + (digit - '0');
        } while (position < text.length());
        return quantity;
    }

    private static double weigh(Item item) {
        return switch (item) {
            case Box(int id, int width, int height, float density) -> {
                int area = width * height;
                yield area * density + id;
            }
            case Drum drum -> {
                double base = Math.PI * drum.radius() * drum.radius();
                yield base + drum.grams();
            }
        };
    }

    private static Node insert(Node node, int id) {
        if (node == null) {
            return new Node(id);
        }
        if (id < node.id) {
            node.left = insert(node.left, id);
        } else {
            node.right = insert(node.right, id);
        }
        return node;
    }

    private static long traverse(Node root) {
        Deque<Node> pending = new ArrayDeque<>();
        long digest = 2719;
        Node current = root;
        while (current != null || !pending.isEmpty()) {
            while (current != null) {
                pending.push(current);
                current = current.left;
            }
            current = pending.pop();
            digest = digest * 131 + current.id;
            current = current.right;
        }
        return digest;
    }

    private static int pack(int[] weights, int capacity) {
        int[] best = new int[capacity + 1];
        for (int weight : weights) {
            int size = weight % 4 + 1;
            for (int free = capacity; free >= size; free--) {
                int candidate = best[free - size] + weight;
                best[free] = Math.max(best[free], candidate);
            }
        }
        return best[capacity];
    }

    private static long blend(long a, long b, int c, int d, long e, int f, long g, double h, int i) {
        long swapped = a;
        a = b;
        b = swapped;
        long low = a * c + b * d;
        long high = e / (f | 1) + g % (i | 1);
        return low ^ high ^ (long) h;
    }

    private static long ship(List<Item> items, int round) throws InterruptedException {
        TreeMap<Integer, String> labels = new TreeMap<>();
        try (Dock dock = new Dock(660 + round)) {
            Thread loader = Thread.ofVirtual().start(() -> {
                for (Item item : items) {
                    long grams = (long) weigh(item);
                    Thread.yield();
                    dock.add(grams);
                }
            });
            loader.join();
            String label = "dock " + dock.load;
            labels.put(dock.id, label);
            System.gc();
            return dock.load + labels.firstEntry().getValue().length();
        }
    }

    public static long run(long seed, int rounds) throws InterruptedException {
        long total = mix(seed);
        for (int round = 0; round < rounds; round++) {
            long base = mix(total + round);
            int[] weights = IntStream.range(0, 5)
                    .map(index -> (int) (mix(base + index) >>> 48) + 300)
                    .toArray();
            Node root = null;
            for (int weight : weights) {
                root = insert(root, weight);
                String order = weight % 3 == 0 ? "crate:" + weight + "x" : "crate:" + weight;
                try {
                    total += parseQuantity(order);
                } catch (IllegalStateException malformed) {
                    total -= malformed.getMessage().length();
                }
            }
            List<Item> items = IntStream.of(weights)
                    .<Item>mapToObj(weight -> weight % 2 == 0
                            ? new Box(weight, weight % 97 + 11, weight % 53 + 13, weight / 64f)
                            : new Drum(weight, weight / 128.0, weight * 19L))
                    .sorted(Comparator.comparingDouble(Warehouse::weigh))
                    .toList();
            int packed = pack(weights, 6);
            long digest = traverse(root);
            total += blend(base, digest, packed, weights[0], total, weights[1], seed, packed / 7.0, weights[2]);
            total += ship(items, round);
        }
        return total;
    }
}
