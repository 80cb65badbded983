"""Paid work from a terminal: asking first, showing progress, and stopping without losing a reply."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from accounts.errors import UserError
from vidjury.cli.output import note, progress

if TYPE_CHECKING:
    from judging.models import Run

Budget = Annotated[float | None, typer.Option(metavar="USD", help="The most that the run may spend in all.")]
Concurrency = Annotated[int, typer.Option(help="Calls in flight to each model, across all workers.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Spend without asking.")]
INTERRUPTED = 130


def confirm_spending(yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise UserError("This run may cost money, and there is no terminal to ask. Add --yes to go ahead.")
    typer.confirm("Go ahead?", abort=True, err=True)


@contextmanager
def _stop_on_signal() -> Iterator[threading.Event]:
    stop = threading.Event()

    def handle(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()
        note("\nStopping once the calls in flight are stored. Press Ctrl+C again to abandon them.")

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def drive_here(run: "Run") -> bool:
    """Works on the run in the foreground. False if it was interrupted, and is now paused."""
    from judging.ledger.runs import is_being_worked_on, pause_run
    from judging.ledger.session import drive
    from judging.models import RunState

    with _stop_on_signal() as stop, progress("Calls") as show:
        drive(run, stop, lambda now: show(now.answered + now.failed, now.planned))
    interrupted = stop.is_set() and run.state == RunState.RUNNING
    if interrupted and not is_being_worked_on(run):
        pause_run(run)
    return not interrupted


def exit_for(run: "Run", uninterrupted: bool) -> None:
    """A run that reached its budget did as it was told. One that was cut short is a failure."""
    from judging.models import RunState
    from judging.wording import dollars

    again = "The same command goes on from here."
    if not uninterrupted:
        note(f"Interrupted. {again}")
        raise typer.Exit(INTERRUPTED)
    if run.state in (RunState.STOPPED, RunState.PAUSED):
        raise UserError(f"{run.message or 'The run was paused.'} {again}")
    if run.state == RunState.OUT_OF_BUDGET:
        note(
            f"The next call would pass the budget of {dollars(run.budget)}. Run again with a larger --budget."
        )
