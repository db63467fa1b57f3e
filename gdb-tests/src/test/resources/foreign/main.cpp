#include "orders.h"

extern "C" int java_twice(int);

shop::Item stock[] = {{5, 2}, {7, 3}};

int main(int count, char **) {
  long first = stock[0].cost();
  long all = shop::total(stock, count + 1);
  return java_twice(shop::audit(&first) + all) == 82 ? 0 : 1;
}
