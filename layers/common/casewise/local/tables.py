"""The files that a command line names."""

from dataclasses import dataclass
from pathlib import Path

from casewise.domain.errors import CallerError
from casewise.domain.phrases import Phrase
from casewise.imports.formats.archives import is_litter
from casewise.imports.options import Asked


@dataclass(frozen=True)
class Chosen:
    path: Path
    name: str
    """With the folders that it lies in, below the one that was named."""
    options: Asked


def files_in(paths: list[Path], options: Asked) -> list[Chosen]:
    """A folder stands for the files in it and below it, without hidden files and Excel's lock files."""
    found = []
    for path in paths:
        if not path.is_dir():
            found.append(Chosen(path, path.name, options))
            continue
        inside = [file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file()]
        if not (inside := [file for file in inside if not is_litter(file.parts)]):
            raise CallerError(Phrase("intake.empty_folder", path=path))
        found += [Chosen(path / file, file.as_posix(), options) for file in inside]
    return found
