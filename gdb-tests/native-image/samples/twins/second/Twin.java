import java.util.function.IntUnaryOperator;

/** The same name as the first, with another layout and other lines. */
public class Twin implements IntUnaryOperator {
  static int calls = 200;

  String label = "second";
  long weight = 5000;

  @Override
  public int applyAsInt(int value) {
    label += value + calls++;
    return label.length() + (int) weight++;
  }
}
