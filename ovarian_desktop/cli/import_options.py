"""The options of every command that reads a table."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from ovarian_desktop.exchange.tables.options import ImportOptions

Command = Callable[..., None]


def _option(kind: Any, *names: str, **settings: Any) -> Any:
    return Annotated[kind | None, Option(*names, rich_help_panel="Reading the file", **settings)]


_OF_THE_FILE = {
    "sheet": _option(str, help="The workbook's sheet to read."),
    "encoding": _option(str, help="The text's encoding, such as utf-8, cp1250 or cp932."),
    "column": _option(
        list[str], metavar="FIELD=HEADER", help='Read a column as a field: ca125="Marker 1".'
    ),
    "answer": _option(
        list[str],
        metavar="HEADER=ANSWER",
        help='Settle a question, in the words that it prints: "Date=day-first", "he4:-99=missing".',
    ),
    "leave_out": _option(
        list[str], metavar="VALUE", help="Skip the rows with this outcome, or with HEADER=VALUE."
    ),
}
_OF_THE_OUTCOME = {
    "outcome": _option(str, help="The column with the histology."),
    "malignant": _option(str, help="Its value that means malignant."),
    "accept_histology": _option(
        bool, "--accept-histology", help="Confirm the classes proposed for diagnoses in words."
    ),
}


def reads_table(*, with_outcome: bool = True) -> Callable[[Command], Command]:
    """Give a command these options, which it receives together in its parameter `options`."""
    declared = _OF_THE_FILE | (_OF_THE_OUTCOME if with_outcome else {})

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            given = {name: value for name in declared if (value := arguments.pop(name))}
            command(**arguments, options=ImportOptions(**given))

        own = inspect.signature(command).parameters
        parameters = [own[name] for name in own if name != "options"] + [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=option)
            for name, option in declared.items()
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
