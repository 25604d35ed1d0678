"""A screen and a keyboard for a program that is tried from outside."""

import ctypes
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

X_PROGRAMS = {"Xvfb": "xvfb", "openbox": "openbox"}
"""What `screen` runs on Linux, and the Debian package of each."""


@contextmanager
def running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen() -> Iterator[None]:
    """On Linux, a small laptop's screen that nobody sees, in DISPLAY. Windows uses its own."""
    if sys.platform != "linux":
        yield
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        with running(["openbox"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            yield


def press(keys: str) -> None:
    """Type into the active window. As in the tests, a new line is Enter, and {Ctrl+N} that key."""
    for stroke in re.findall(r"\{.+?\}|.", keys.replace("\n", "{Return}")):
        _strike([stroke] if len(stroke) == 1 else stroke[1:-1].split("+"))
        time.sleep(0.05)


if sys.platform == "win32":
    _USER = ctypes.windll.user32
    _VIRTUAL_KEYS = {
        "Return": 0x0D, "Shift": 0x10, "Ctrl": 0x11, "Alt": 0x12, "Escape": 0x1B,
        "End": 0x23, "Home": 0x24, "F1": 0x70,
    }  # fmt: skip

    def active_title() -> str:
        title = ctypes.create_unicode_buffer(200)
        _USER.GetWindowTextW(_USER.GetForegroundWindow(), title, len(title))
        return title.value

    def _strike(chord: list[str]) -> None:
        *held, key = chord
        code = _VIRTUAL_KEYS.get(key) or _USER.VkKeyScanW(ord(key.lower() if held else key))
        # The high byte says which of these the keyboard's layout needs for the character.
        held += [name for bit, name in enumerate(("Shift", "Ctrl", "Alt"), 8) if code >> bit & 1]
        codes = [*(_VIRTUAL_KEYS[name] for name in held), code & 0xFF]
        down, up = 0, 2
        for direction, order in ((down, codes), (up, codes[::-1])):
            for each in order:
                off_the_keypad = each in (_VIRTUAL_KEYS["Home"], _VIRTUAL_KEYS["End"])
                flags = direction | off_the_keypad
                _USER.keybd_event(each, _USER.MapVirtualKeyW(each, 0), flags, 0)

else:

    def active_title() -> str:
        return _xdotool("getactivewindow", "getwindowname").strip()

    def _strike(chord: list[str]) -> None:
        *held, key = chord
        if len(key) == 1 and not held:
            _xdotool("type", "--", key)
        else:
            _xdotool("key", "+".join([*held, key.lower() if len(key) == 1 else key]))

    def _xdotool(*arguments: str) -> str:
        return subprocess.run(["xdotool", *arguments], capture_output=True, text=True).stdout
