"""`ovarian selftest`."""

import typer


def selftest() -> None:
    """Replay known cases through every score and shipped model. Exits 1 if any fails."""
    from ovarian_desktop.reports.exam.selftest import run_selftest

    checks = run_selftest()
    for check in checks:
        print(f"{'ok    ' if check.passed else 'FAILED'} {check.name}: {check.detail}")
    if not all(check.passed for check in checks):
        raise typer.Exit(1)
