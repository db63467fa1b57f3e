// Namespaces, bases, members and arrays, in a program small enough to fuzz.
namespace shop {
struct Named { const char *name; };
struct Priced { static int made; short cents[2][3]; };
class Item : public Named, public Priced {
public:
    enum Size : char { SMALL, LARGE } size;
    int price(const int &count) const { return cents[size][count] + made; }
};
int Priced::made;
}

shop::Item items[2];
volatile int chosen;

extern "C" int start() {
    int count = chosen;
    return items[count].price(count);
}
