static inline int square(int side) {
    return side * side;
}

static inline int hypotenuse_squared(int a, int b) {
    return square(a) + square(b);
}
