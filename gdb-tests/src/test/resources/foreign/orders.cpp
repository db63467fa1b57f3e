#include "orders.h"

// Linkers can discard this, and then leave its debug info behind at a false address.
long unused(const shop::Item *items, int count) {
  return shop::sum(items, count, [](const shop::Item &item) { return shop::checkpoint(item.price); });
}

__attribute__((noinline)) long shop::total(const Item *items, int count) {
  long result = sum(items, count, [](const Item &item) {
    long cost = item.cost();
    return audit(&cost);
  });
  if (__builtin_expect(result < 0, 0)) {
    __builtin_trap();
  }
  return result;
}
