"""Adds a command that prints each thread's frames as: frames THREAD ADDRESS:inlined|real ..."""
import gdb


class Backtraces(gdb.Command):
    def invoke(self, argument, from_tty):
        selected = gdb.selected_thread()
        for thread in gdb.selected_inferior().threads():
            thread.switch()
            words = []
            frame = gdb.newest_frame()
            while frame is not None:
                # gdb works out tail calls from debug info; they are not on the stack.
                if frame.type() != gdb.TAILCALL_FRAME:
                    words.append("%x:%s" % (frame.pc(), "inlined" if frame.type() == gdb.INLINE_FRAME else "real"))
                frame = frame.older()
            print("frames", thread.ptid[1], *words)
        selected.switch()


Backtraces("backtraces", gdb.COMMAND_STACK)
gdb.execute("set backtrace past-main on")
