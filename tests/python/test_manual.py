import re
import shutil
from pathlib import Path
from types import ModuleType
from typing import Any

import clbuf
import pytest

ROOT = Path(__file__).resolve().parents[2]


def test_examples(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Runs the page's examples in order. One that needs a package that is not there ends the run."""
    page = ROOT / "docs/python.md"
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    assert blocks
    shutil.copytree(ROOT / "tools/examples", tmp_path / "tools/examples")
    monkeypatch.chdir(tmp_path)
    names: dict[str, Any] = {}
    for block in blocks:
        for package in re.findall(r"^(?:import|from) (tqdm|pyopencl)", block, re.MULTILINE):
            pytest.importorskip(package)
        exec(compile(block, page.name, "exec"), names)  # noqa: S102


@pytest.mark.parametrize("package", [clbuf, clbuf.mesh])
def test_stubs_and_docstrings_cover_the_module(package: ModuleType) -> None:
    stub = Path(str(package.__file__) + "i").read_text(encoding="utf-8")
    declared = set(re.findall(r"(?:def|class|as) ([a-zA-Z]\w*)", stub))
    found = set()
    for name, value in vars(package).items():
        if name.startswith("_") or isinstance(value, ModuleType):
            continue
        found.add(name)
        members = [member for member in vars(value) if not member.startswith("_")] if isinstance(value, type) else []
        if getattr(value, "__module__", "") == package.__name__:
            found.update(members)
            assert value.__doc__ and all(getattr(value, member).__doc__ for member in members), name
    assert found == declared - {"mesh", "np", "update"}
