"""What a restore, or a recovery at sign-in, has done, in words."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The exam screen starts without the record.
    from ovarian_desktop.record.values import Restored


def restored_in_words(restored: "Restored") -> list[str]:
    sentences = []
    if restored.rolled_forward:
        sentences.append("What was saved after the backup has been put back too.")
    if restored.incomplete:
        sentences.append(
            "Still later saves could not be put back. If the backups go to another drive, connect "
            "it, and restore its latest backup before you save anything."
        )
    if restored.erased_again:
        sentences.append(f"Patients erased since then, who stay erased: {restored.erased_again:,}.")
    if restored.newer:
        sentences.append(f"A newer backup exists, and is kept: {restored.newer}")
    if restored.set_aside:
        sentences.append(f"The record that was replaced is kept in {restored.set_aside}")
    return sentences


def recovered_in_words(saves: int) -> str:
    return (
        "The record lacked its latest changes, as can happen after a crash or on a failing disk. "
        f"They have been put back from their second copies. Changes: {saves:,}."
    )
