"""Every kind of signal. Each module of `kinds/` declares one, as `SIGNAL`."""

from collections.abc import Iterable
from importlib import import_module
from pkgutil import iter_modules

from casewise.analysis.thresholds import Threshold
from casewise.signals import kinds
from casewise.signals.declaration import SignalKind

_MODULES = [import_module(f"{kinds.__name__}.{module.name}") for module in iter_modules(kinds.__path__)]
KINDS: dict[str, SignalKind] = {module.SIGNAL.name: module.SIGNAL for module in _MODULES}


def thresholds_of(names: Iterable[str]) -> dict[str, Threshold]:
    """Those that these kinds read, by name."""
    return {key: threshold for name in names for key, threshold in KINDS[name].thresholds.by_name.items()}
