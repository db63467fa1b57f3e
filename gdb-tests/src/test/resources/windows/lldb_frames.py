"""Prints the frames that lldb gives for each address in a file, as llvm-symbolizer would."""
import lldb


def show(target, addresses):
    for text in open(addresses):
        context = target.ResolveFileAddress(int(text, 16)).GetSymbolContext(lldb.eSymbolContextEverything)
        file, line = context.line_entry.file.fullpath, context.line_entry.line
        block = context.block.GetContainingInlinedBlock()
        while block.IsValid():
            print(f"{block.GetInlinedName()}\n{file}:{line}:0")
            file, line = block.GetInlinedCallSiteFile().fullpath, block.GetInlinedCallSiteLine()
            block = block.GetParent().GetContainingInlinedBlock()
        print(f"{context.function.name}\n{file}:{line}:0\n")
