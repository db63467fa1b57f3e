import os

import gdb


def attempt(lookup, name):
    try:
        return lookup(name)
    except gdb.error:
        return None


def describe_type(name):
    found = gdb.lookup_type(name)
    return found.code, found.sizeof


def describe_symbol(name):
    found = gdb.lookup_global_symbol(name) or gdb.lookup_static_symbol(name)
    return found and not found.is_function and found.name


def places(name):
    return sorted({place.pc for place in gdb.decode_line("'%s'" % name)[1]})


gdb.execute("set language c++")
with open(os.environ["NAMES"], encoding="utf-8") as names:
    for line in names:
        kind, name = line.rstrip("\n").split(" ", 1)
        lookup = {"type": describe_type, "variable": describe_symbol, "function": places}[kind]
        print(kind, name, "is", attempt(lookup, name))
