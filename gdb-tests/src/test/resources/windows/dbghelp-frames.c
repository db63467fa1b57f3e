/* Prints the frames that dbghelp gives for each address on standard input, as llvm-symbolizer would. */
#include <windows.h>
#include <dbghelp.h>
#include <stdio.h>

#define LONGEST_NAME 70000

int main(int count, char **arguments) {
    HANDLE session = (HANDLE) 1;
    SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_NO_PUBLICS);
    if (count != 3 || !SymInitialize(session, ".", FALSE)
            || !SymLoadModuleEx(session, NULL, arguments[1], NULL, strtoull(arguments[2], NULL, 10), 0, NULL, 0)) {
        return 1;
    }
    SYMBOL_INFO *symbol = calloc(1, sizeof *symbol + LONGEST_NAME);
    for (DWORD64 address; scanf("%llx", &address) == 1; printf("\n")) {
        DWORD inlined = SymAddrIncludeInlineTrace(session, address), context = 0, first;
        if (inlined && !SymQueryInlineTrace(session, address, 0, address, address, &context, &first)) {
            return 1;
        }
        for (DWORD frame = 0; frame <= inlined; frame++, context++) {
            IMAGEHLP_LINE64 line = {sizeof line};
            DWORD64 displacement;
            DWORD past;
            symbol->SizeOfStruct = sizeof *symbol;
            symbol->MaxNameLen = LONGEST_NAME;
            BOOL named = inlined ? SymFromInlineContext(session, address, context, &displacement, symbol)
                                 : SymFromAddr(session, address, &displacement, symbol);
            BOOL placed = inlined ? SymGetLineFromInlineContext(session, address, context, 0, &past, &line)
                                  : SymGetLineFromAddr64(session, address, &past, &line);
            printf("%s\n%s:%lu:0\n", named ? symbol->Name : "??", placed ? line.FileName : "??", line.LineNumber);
        }
    }
    return 0;
}
