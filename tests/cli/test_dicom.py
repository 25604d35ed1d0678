import json
import sys

import pytest

from ovarian_desktop import cli
from tests.exchange.dicom.made_up import ANNA, Hospital, appointment


@pytest.fixture
def worklist(monkeypatch, capsys):
    def run(server, *options):
        monkeypatch.setattr(
            sys, "argv", ["ovarian", "dicom", "worklist", f"--server={server}", *options]
        )
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    return run


def test_the_list_as_text_and_as_json(worklist):
    with Hospital([appointment(ANNA)]).serving() as server:
        assert "09:30\tP1\tMüller, Anna\t1961-03-04\tA1" in worklist(server)[1]
        code, out, _ = worklist(server, "--json")
    assert code == 0 and json.loads(out)[0]["referrer"] == "Okafor, Dr Ben"


def test_a_list_that_broke_off_is_not_printed_and_exits_2(worklist):
    hospital, asked = Hospital(), []

    def find(event):
        asked.append(event.identifier.ScheduledProcedureStepSequence[0])
        yield from ((0xFF00, appointment(ANNA)), (0xA700, None))

    hospital.find = find
    with hospital.serving() as server:
        assert worklist(server, "--date", "02/03/2027")[0] == 2
        code, out, error = worklist(server, "--json", "--date", "2027-03-02")
    assert (code, out) == (2, "") and "not whole" in error
    assert [step.ScheduledProcedureStepStartDate for step in asked] == ["20270302"]
