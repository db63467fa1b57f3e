/* A program without a C library, so that its files are small enough to fuzz. */
typedef struct node {
    struct node *next;
    union { int whole; char bytes[4]; } value;
    enum { RED, BLACK } colour;
    unsigned marked : 1;
} node;

node first = {&first, {3}, BLACK, 1};
volatile long rounds = 20000000;

static inline int twice(const int *number) { return 2 * *number + first.value.whole; }

static inline int weigh(node *item) {
    int weight = item->value.whole;
    return item->marked ? twice(&weight) : weight;
}

__attribute__((noinline)) int leaf(node *item, int bias) {
    volatile int sum = bias;
    while (rounds-- > 0) {
        sum += weigh(item);
        item = item->next;
    }
    return sum;
}

__attribute__((noinline)) int middle(int bias) {
    node local = first;
    return leaf(&local, bias) + leaf(&first, bias) + bias;
}

__attribute__((force_align_arg_pointer)) void start(void) {
    rounds = middle(first.colour);
    __asm__ volatile("syscall" : : "a"(60), "D"(0)); /* exit(0) */
}
