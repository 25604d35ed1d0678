"""A plan: what to do, and when."""

import calendar
from collections.abc import Mapping
from datetime import MAXYEAR, date, timedelta
from enum import IntEnum
from typing import Any, NamedTuple


class PlanAction(IntEnum):
    """From the least urgent."""

    NONE = 0
    RESCAN = 1
    GYNAECOLOGIST = 2
    SPECIALIST_IMAGING = 3
    ONCOLOGY = 4

    @property
    def code(self) -> str:
        """As files and the record hold it."""
        return _CODES[self]


_CODES = ("none", "rescan", "gynaecologist", "specialist-imaging", "oncology")
ACTIONS = {action.code: action for action in PlanAction}


class Plan(NamedTuple):
    action: PlanAction
    months: float | None = None
    """To the next scan, where there is to be one."""
    today: bool = False
    """She is to be seen today."""

    def is_more_urgent_than(self, other: "Plan | None") -> bool:
        if other is None or self.action != other.action:
            return other is None or self.action > other.action
        return self.months is not None and (other.months is None or self.months < other.months)

    def due(self, scanned: date) -> date | None:
        if self.months is None:
            return None
        whole, part = divmod(self.months, 1)
        year, month = divmod(12 * scanned.year + scanned.month - 1 + int(whole), 12)
        if year >= MAXYEAR:
            return None
        day = min(scanned.day, calendar.monthrange(year, month + 1)[1])
        return date(year, month + 1, day) + timedelta(round(30 * part))


def examiners_plan(values: Mapping[str, Any]) -> Plan | None:
    action = values.get("own_action")
    return Plan(ACTIONS[action], values.get("own_rescan_months")) if action else None
