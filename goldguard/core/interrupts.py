"""Ctrl-C, SIGTERM and SIGHUP: each ends a command once, after its clean-up, and none is lost."""

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_TICK = 0.05
_PR_SET_CHILD_SUBREAPER = 36
# What a process is sent in turn, and the seconds that it then has to end.
_ESCALATION = ((signal.SIGINT, 5), (signal.SIGTERM, 2), (signal.SIGKILL, 2))


@contextmanager
def signals_as_interrupts() -> Iterator[None]:
    """Give a cancelled CI job or a closed terminal the same clean-up as Ctrl-C.

    Python drops an exception that is raised in an at-fork handler or a finaliser. So after the first signal
    a timer raises it again whenever it is not on its way out.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    received, is_over = False, False
    usual_hook, our_pid = sys.unraisablehook, os.getpid()

    def interrupt(*_: object) -> None:
        nonlocal received
        if os.getpid() != our_pid:
            os._exit(1)  # A fork that is about to start a program must not run our clean-up too.
        if is_over:
            return
        if not received:
            received = True
            restore.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, interrupt))
            restore.callback(signal.setitimer, signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
        if not _is_cleaning_up() and signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, ()):
            raise KeyboardInterrupt

    with ExitStack() as restore:
        restore.callback(setattr, sys, "unraisablehook", usual_hook)
        sys.unraisablehook = lambda lost: None if lost.exc_type is KeyboardInterrupt else usual_hook(lost)
        for number in _SIGNALS:
            if (usual := signal.getsignal(number)) in (signal.SIG_DFL, signal.default_int_handler):
                restore.callback(signal.signal, number, usual)
                signal.signal(number, interrupt)
        try:
            yield
        finally:
            is_over = True
            if received:
                raise KeyboardInterrupt


def _is_cleaning_up() -> bool:
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold signals back until the block ends. They are blocked in the programs that it starts too."""
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def adopt_orphans() -> None:
    """On Linux, become the parent of any descendant whose own parent dies, so that we can find it."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_git() -> None:
    """End the git that we started, with its hooks and filters, and wait until they are gone.

    git goes first, so that it commits nothing, and removes its lock files as it goes. A hook gets Ctrl-C and
    some time, since that is when one that has stashed the user's unstaged work puts it back.
    """
    time.sleep(_TICK)
    from goldguard.core.process_tree import alive_in_our_session, terminate_children

    processes = alive_in_our_session(set())
    # If git has gone already, the whole group had the signal. Another would cut a hook's clean-up short.
    was_running = terminate_children("git", processes)
    for number, seconds in _ESCALATION:
        if was_running or number != signal.SIGINT:
            for process in processes:
                with suppress(OSError):
                    os.kill(process.pid, number)
        deadline = time.monotonic() + seconds
        while (processes := alive_in_our_session(processes)) and time.monotonic() < deadline:
            time.sleep(_TICK)
