/* Stands in for java.exe: prints each argument on a line, and exits with 7. */
#include <stdio.h>

int main(int count, char **arguments) {
    for (int index = 0; index < count; index++) {
        printf("[%s]\n", arguments[index]);
    }
    return 7;
}
