import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.Hashing;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import kotlin.collections.CollectionsKt;
import kotlin.text.Regex;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.jsoup.Jsoup;

/**
 * A second large image that shares no library with {@code Big}. {@code other [rounds]} runs a CPU
 * workload; what {@code reachLibraries} calls is there to be compiled, and is not meant to be run.
 */
public class Other {
  static double rankWords(int round) {
    StringBuilder text = new StringBuilder();
    for (int n = 0; n < 20_000; n++) {
      text.append(Integer.toString((n * n + round) % 1009, 36)).append(' ');
    }
    Multiset<String> words = TreeMultiset.create(Splitter.on(' ').omitEmptyStrings().split(text));
    DescriptiveStatistics counts = new DescriptiveStatistics();
    for (Multiset.Entry<String> word : words.entrySet()) {
      counts.addValue(word.getCount());
    }
    return counts.getPercentile(90);
  }

  static void reachLibraries(String[] args) {
    System.out.println(Jsoup.parse(args[1]).select(args[2]).outerHtml());
    var gson = new GsonBuilder().setPrettyPrinting().create();
    System.out.println(gson.toJson(gson.fromJson(JsonParser.parseString(args[1]), Map.class)));
    var digests = CacheBuilder.newBuilder().maximumSize(10)
        .build(CacheLoader.from((String s) -> Hashing.sha256().hashString(s, StandardCharsets.UTF_8)));
    System.out.println(ImmutableSortedMap.of(args[1], digests.getUnchecked(args[2])));
    System.out.println(CollectionsKt.windowed(new Regex(args[1]).split(args[2], 0), 2, 1, true));
    System.out.println(new SingularValueDecomposition(MatrixUtils.createRealIdentityMatrix(args.length)).getU());
    BatchCompiler.compile(args, new PrintWriter(System.out), new PrintWriter(System.err), null);
  }

  public static void main(String[] args) {
    if (args.length > 2) {
      reachLibraries(args);
    }
    int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 1;
    double ranks = 0;
    for (int round = 0; round < rounds; round++) {
      ranks += rankWords(round);
    }
    System.out.println("ranks " + ranks);
  }
}
