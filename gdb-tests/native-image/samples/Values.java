import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Values of every kind for a debugger to show. Tests stop in {@code inspect}. */
public class Values {
  enum Suit {
    CLUBS,
    HEARTS {
      @Override
      public String toString() {
        return "red";
      }
    }
  }

  interface Shape {}

  static class Named {
    String name;
  }

  static class Circle extends Named implements Shape {
    double radius;

    Circle(String name, double radius) {
      this.name = name;
      this.radius = radius;
    }

    @Override
    public String toString() {
      return name + radius;
    }
  }

  static class Link {
    int id;
    Link next;
  }

  static int inspections;
  static String motto;

  String latin = new StringBuilder("caf\u00e9 ").append("\"au lait\"\n").toString();
  String wide = new StringBuilder("\u65e5\u672c ").appendCodePoint(0x1f600).toString();
  Object nothing;
  Object[] boxes = {true, (byte) -1, 'x', (short) 2, 1000, 1L << 40, 0.1f, 2.5};
  Suit[] suits = {Suit.CLUBS, Suit.HEARTS};
  int[][] grid = {{1, 2}, {3}};
  Shape shape = new Circle("wheel", 1.5);
  CharSequence builder = new StringBuilder("so far");
  List<Object> lists = new ArrayList<>();
  List<Object> sets = new ArrayList<>();
  List<Object> maps = new ArrayList<>();
  Map<String, List<Integer>> nested = new HashMap<>(Map.of("primes", List.of(2, 3, 5)));
  Link ring = new Link();
  List<Object> selfish = new ArrayList<>();
  List<Integer> chain = new LinkedList<>(List.of(1, 2, 3));
  List<Integer> huge = new ArrayList<>(Collections.nCopies(1_000_000, 7));
  String longText = "ab".repeat(500_000);

  Values() {
    List<String> abc = List.of("a", "b", "c");
    Deque<String> wrapped = new ArrayDeque<>(abc.subList(1, 3));
    wrapped.addFirst("a");
    Collections.addAll(lists, new ArrayList<>(abc), new LinkedList<>(abc), wrapped, new Vector<>(abc),
        new CopyOnWriteArrayList<>(abc), Arrays.asList("a", "b", "c"), Collections.unmodifiableList(new ArrayList<>(abc)),
        abc, List.of("a"), List.of("a", "b"), Collections.singletonList("a"), Collections.emptyList());
    Collections.addAll(sets, new HashSet<>(abc), new LinkedHashSet<>(abc.reversed()), new TreeSet<>(abc),
        Set.of("a"), Set.of("a", "b", "c"));
    Map<String, Integer> ordered = new LinkedHashMap<>();
    ordered.put("c", 3);
    ordered.put("b", 2);
    ordered.put("a", 1);
    Collections.addAll(maps, new HashMap<>(ordered), ordered, new TreeMap<>(ordered), new ConcurrentHashMap<>(ordered),
        Collections.unmodifiableMap(ordered), Map.of("a", 1), Map.of("a", 1, "b", 2, "c", 3), new HashMap<>());
    ring.id = 1;
    ring.next = new Link();
    ring.next.id = 2;
    ring.next.next = ring;
    selfish.add(selfish);
  }

  // The image builder drops a field that nothing reads.
  int readAll() {
    Object[] all = {latin, wide, nothing, boxes, suits, grid, shape, builder, nested, ring.next.id, chain, longText};
    return Arrays.deepToString(all).length() + ("" + lists + sets + maps + selfish + huge.get(1) + motto).length();
  }

  int inspect(int count, long big, String label, Shape outline, int[] numbers) {
    int doubled = count * 2;
    int length = readAll();
    inspections++;
    return length + doubled + (int) big + label.length() + outline.toString().length() + numbers.length;
  }

  public static void main(String[] args) {
    inspections = 41 + args.length;
    motto = "look".repeat(1 + args.length);
    Values values = new Values();
    values.nothing = args.length > 0 ? args : null;
    System.out.println(values.inspect(3 + args.length, 1L << 33, "first", values.shape, new int[] {10, 20, 30}));
  }
}
