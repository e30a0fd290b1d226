"""Finding the Python that a scenario names in the scenario's own folder."""

import hashlib
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path

from callgauge.models.imports import PREFIX
from callgauge.scenario.model import Scenario


def with_code_in(folder: Path, scenario: Scenario) -> Scenario:
    """The scenario, whose tools, setups and hooks are taken from `folder` if they are there.

    Nothing is imported yet.
    """

    def placed(**addresses: str | None) -> dict[str, str]:
        return {key: _placed(folder, address) for key, address in addresses.items() if address}

    tools = tuple(tool.model_copy(update=placed(python=tool.python)) for tool in scenario.tools)
    tasks = []
    for task in scenario.tasks:
        expect = task.expect.model_copy(update=placed(hook=task.expect.hook))
        tasks.append(task.model_copy(update={**placed(setup=task.setup), "expect": expect}))
    return scenario.model_copy(update={"tools": tools, "tasks": tuple(tasks)})


def _placed(folder: Path, address: str) -> str:
    """The address at which the folder's own module is imported.

    A module keeps its name where it can, so that a bot which imports it shares its state.
    """
    place, rest = str(folder.resolve()), address.removeprefix(PREFIX)
    name = rest.replace(":", ".").partition(".")[0]
    if not name or (own := PathFinder.find_spec(name, [place])) is None:
        return address
    if place not in sys.path:
        sys.path.append(place)
    usual = getattr(sys.modules.get(name), "__spec__", None) or find_spec(name)
    if own.origin is None or (usual and Path(usual.origin or "").resolve() == Path(own.origin)):
        return address
    # Another module has that name, such as the `checks.py` of another scenario.
    package = f"scenario_{hashlib.sha256(bytes(Path(place))).hexdigest()[:8]}"
    spec = ModuleSpec(package, None)
    spec.submodule_search_locations = [place]
    sys.modules.setdefault(package, module_from_spec(spec))
    return f"{PREFIX}{package}.{rest}"
