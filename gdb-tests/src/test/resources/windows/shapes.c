/* A C program with inlined calls from a header, and the kinds of type that a conversion meets. */
#include <stdio.h>
#include "shapes.h"

enum kind { FLAT, TALL };

typedef struct shape {
    int width, height;
    enum kind kind;
    unsigned visible : 1;
    const char *name;
    struct shape *next;
    union { int whole; short halves[2]; } tag;
} shape_t;

int shapes_seen = 40;
static int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};

__attribute__((noinline)) int diagonal(const shape_t *which, int scale) {
    volatile int area = which->width * which->height;
    shapes_seen += grid[scale & 1][2];
    printf("%s %d\n", which->name, area);
    return hypotenuse_squared(which->width * scale, which->height);
}

int main(int count, char **arguments) {
    shape_t door = {3, 4, TALL, 1, "door", NULL, {7}};
    int sum = 0;
    for (int i = 0; i < count + 1; i++) {
        grid[i & 1][1] += square(i + count);
        sum += diagonal(&door, i + 1);
    }
    printf("%d %d\n", sum, shapes_seen);
    return 0;
}
