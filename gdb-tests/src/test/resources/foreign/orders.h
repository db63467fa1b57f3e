// Shared by two units, so that linkers, type units and dwz each have something to merge.
#define DISCOUNT 3

namespace shop {
struct Item {
  long price;
  int count;
  long cost() const { return price * count - DISCOUNT; }
};

template <typename T, typename F> inline long sum(const T *items, int count, F value) {
  long total = 0;
  for (int i = 0; i < count; i++) {
    total += value(items[i]);
  }
  return total;
}

__attribute__((noinline)) inline long checkpoint(long value) {
  asm volatile("" : "+r"(value) : : "memory");
  return value;
}

inline long audit(const long *amount) {
  return checkpoint(*amount + 1) + 2;
}

long total(const Item *items, int count);
}
