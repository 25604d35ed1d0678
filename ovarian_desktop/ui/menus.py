"""The window's menus. A dialog is imported when it is first opened, which keeps the start quick."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from ovarian_desktop.exam.exam import Exam
from ovarian_desktop.ui.appearance import ThemeMenu
from ovarian_desktop.ui.exam.draft import MOST_LESIONS
from ovarian_desktop.ui.exam.examples import examples
from ovarian_desktop.ui.exam.form import Form
from ovarian_desktop.ui.exam.screen import ExamScreen
from ovarian_desktop.ui.results.pane import PAGES
from ovarian_desktop.ui.session import Session
from ovarian_desktop.ui.widgets.messages import present, tell

Command = Callable[[], object]


def add(menu: QMenu, text: str, key: str, then: Command) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(key))
    action.setAutoRepeat(False)
    action.triggered.connect(lambda: then())
    return action


def _after(first: Command, then: Command) -> Command:
    return lambda: (first(), then())


def exam_menu(
    form: Form, show_exam: Command, new_exam: Command, open_example: Callable[[Exam], object]
) -> QMenu:
    """Whatever acts on the exam first brings it into view."""
    menu, on_exam = QMenu("&Exam", form.window()), partial(_after, show_exam)
    add(menu, "&New exam", "Ctrl+N", new_exam)
    listed = menu.addMenu("E&xamples")
    for title, exam in examples().items():
        add(listed, title, "", partial(open_example, exam))
    menu.addSeparator()
    add(menu, "Add a &lesion", "Ctrl+T", on_exam(form.add_lesion))
    add(menu, "Re&move this lesion", "Ctrl+Shift+T", on_exam(form.remove_lesion))
    lesions = menu.addMenu("&Go to")
    for position in range(MOST_LESIONS):
        show = on_exam(partial(form.choose_lesion, position))
        add(lesions, f"Lesion &{position + 1}", f"Ctrl+{position + 1}", show)
    add(lesions, "&CA 125", "F4", on_exam(partial(form.focus, "ca125")))
    add(lesions, "&Details, or back", "Ctrl+D", on_exam(form.turn_page))
    menu.addSeparator()
    return menu


def view_menu(tabs: QTabWidget, screen: ExamScreen, session: Session) -> QMenu:
    window = tabs.window()

    def variables() -> None:
        from ovarian_desktop.ui.exam.variables_dialog import VariablesDialog

        present(VariablesDialog(session, window))

    def facts() -> None:
        from ovarian_desktop.ui.results.facts_dialog import FactsDialog

        present(FactsDialog(session.models, window))

    screen.results.facts_wanted.connect(facts)
    menu = QMenu("&View", window)
    for position in range(tabs.count()):
        tab = partial(tabs.setCurrentIndex, position)
        add(menu, tabs.tabText(position), f"Alt+{position + 1}", tab)
    menu.addSeparator()
    for position, page in enumerate(PAGES):
        show = partial(screen.results.tabs.setCurrentIndex, position)
        add(menu, page, f"F{position + 5}", _after(partial(tabs.setCurrentWidget, screen), show))
    menu.addSeparator()
    add(menu, "Model &facts", "F2", facts)
    add(menu, "The 27 &variables", "F3", variables)
    menu.addSeparator()
    menu.addMenu(ThemeMenu(window))
    return menu


def help_menu(window: QWidget) -> QMenu:
    def guide() -> None:
        from ovarian_desktop.ui.guide import Guide

        present(Guide(window))

    def self_test() -> None:
        from ovarian_desktop.ui.about import SelfTestDialog

        present(SelfTestDialog(window))

    def about() -> None:
        from ovarian_desktop.ui.about import about_text

        tell(window, about_text())

    menu = QMenu("&Help", window)
    add(menu, "&Guide", "F1", guide)
    add(menu, "&Self-test", "", self_test)
    add(menu, "&About", "", about)
    return menu
