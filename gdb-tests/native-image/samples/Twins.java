import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import 店.計算;

/** Two classes of one name in two loaders, and names outside ASCII. {@code twins [rounds]} runs a CPU workload. */
public class Twins {
  static final class Loader extends ClassLoader {
    Loader(String name) {
      super(name, Twins.class.getClassLoader());
    }

    IntUnaryOperator twinFrom(String folder) {
      try {
        byte[] bytes = Files.readAllBytes(Path.of(System.getProperty("sample.folder"), folder, "Twin.class"));
        return (IntUnaryOperator) defineClass("Twin", bytes, 0, bytes.length).getConstructor().newInstance();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Initialized in the image builder, since an image cannot define classes. */
  static final class Loaded {
    static final IntUnaryOperator[] BOTH = {
      new Loader(null).twinFrom("first"), new Loader("Plug-in loader: two").twinFrom("second")
    };
  }

  static Map<String, List<Integer>> results;

  public static void main(String[] args) {
    results = new HashMap<>();
    List<Integer> answers = new ArrayList<>();
    for (IntUnaryOperator twin : Loaded.BOTH) {
      answers.add(twin.applyAsInt(20 + args.length));
    }
    results.put("twins", answers);
    計算 sums = new 計算("naïve ".repeat(1 + args.length));
    long total = sums.größe(3 + args.length, "日本".repeat(1 + args.length));
    int rounds = args.length == 0 ? 1 : Integer.parseInt(args[0]);
    for (int round = 0; round < rounds; round++) {
      total += BigInteger.valueOf(round + 3).pow(4000).toString().length();
    }
    System.out.println(results + " " + total);
  }
}
