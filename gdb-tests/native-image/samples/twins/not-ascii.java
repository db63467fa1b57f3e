package 店;

/** {@code build-sample} copies this to 店/計算.java. */
public class 計算 {
  static int счётчик;

  String значение;
  long 𝑥 = 7;

  public 計算(String значение) {
    this.значение = значение;
    счётчик = 40 + значение.length();
  }

  static int 二倍(int 数) {
    return 2 * 数;
  }

  public long größe(int 回数, String étiquette) {
    long αβ = 𝑥++;
    for (int ñ = 0; ñ < 回数; ñ++) {
      αβ += 二倍(ñ) + String.valueOf(αβ).length();
    }
    return αβ + счётчик++ + значение.length() + étiquette.length();
  }
}
