"""The demo case: a folder of fictional files, imported as any other would be."""

from pathlib import Path
from tempfile import TemporaryDirectory

from casewise.db import cases
from casewise.db.scope import CaseScope
from casewise.domain.types import Language, User, words
from casewise.imports.pipeline import import_path
from casewise.local.environment import whole_or_gone
from casewise.local.fiction.demo.folder import write_folder

NAME = words("云川道路招标案（纯属虚构）", "Yunchuan road tenders (fictional)")


def create_demo(user: User, language: Language = "zh") -> CaseScope:
    case = cases.create(user, NAME.say(language), language=language, fictional=True)
    with whole_or_gone(case), TemporaryDirectory() as name:
        write_folder(folder := Path(name), language)
        for path in sorted(folder.rglob("*.*")):
            receipt = import_path(case, path, filename=path.relative_to(folder).as_posix())
            if receipt.status != "DONE" or receipt.rejected:
                raise RuntimeError(f"{path.name} did not import cleanly: {receipt.message or receipt.problems}")
    return case
