"""The options of every command that reads a table."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from ovarian_desktop.exchange.tables.options import ImportOptions

Command = Callable[..., None]

_OF_THE_FILE = {"sheet": Annotated[str | None, Option(help="The workbook's sheet to read.")]}
_OF_THE_OUTCOME = {
    "outcome": Annotated[str | None, Option(help="The column with the histology.")],
    "malignant": Annotated[str | None, Option(help="Its value that means malignant.")],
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
