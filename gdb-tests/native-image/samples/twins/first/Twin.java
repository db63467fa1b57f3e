import java.util.function.IntUnaryOperator;

public class Twin implements IntUnaryOperator {
  static int calls = 100;

  int step = 1;

  @Override
  public int applyAsInt(int value) {
    return String.valueOf(value + calls++).length() + step++;
  }
}
