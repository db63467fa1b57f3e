// A C++ program with namespaces, templates, base classes and a lambda.
#include <stdio.h>

namespace store {
struct Counted {
    int pushes = 0;
    void note() { pushes++; }
};

template <typename T> class Stack : public Counted {
    T items[8];
    int top = 0;

public:
    void push(T item) {
        note();
        items[top++] = item;
    }
    __attribute__((noinline)) T sum(T start) const;
};

template <typename T> T Stack<T>::sum(T start) const {
    auto add = [&](T item) { start += item * pushes; };
    for (int i = 0; i < top; i++) {
        add(items[i]);
    }
    return start;
}
} // namespace store

int main(int count, char **) {
    store::Stack<long long> stack;
    for (int i = 0; i < count + 2; i++) {
        stack.push(i + 1);
    }
    printf("%lld\n", stack.sum(count));
}
