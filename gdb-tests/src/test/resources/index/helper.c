typedef struct ledger {
    enum { OPEN, CLOSED } state;
    unsigned long total;
} ledger_t;

ledger_t shared_ledger;
static volatile int entries;

static inline int doubled(int amount) {
    entries++;
    return 2 * amount;
}

int record__entry(int amount) {
    shared_ledger.total += doubled(amount);
    return shared_ledger.state;
}

int never_linked(int amount) {
    return doubled(amount) + 1;
}
