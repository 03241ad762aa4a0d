"""The code in the docs and the examples runs, and its own assertions hold."""

import doctest
import inspect
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
import raygeom

CRATE = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md", "crates/raygeom-py/README.md"])
def test_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(
        r"```python\n(.*?)```", (CRATE.parents[1] / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert blocks
    exec("\n".join(blocks), {})


def test_the_docstring():
    assert doctest.testmod(raygeom) == (0, 4)


def test_help_explains_every_keyword_and_field():
    for name, call in inspect.getmembers(raygeom.Scene, inspect.isroutine):
        if not name.startswith("_"):
            keywords = inspect.signature(call).parameters.keys() - {"self"}
            keywords |= raygeom.Filters.__annotations__.keys() if "filters" in keywords else set()
            assert all(re.search(rf"\b{word}\b[:`]", call.__doc__) for word in keywords - {"filters"}), name
    for table in [raygeom.Hits, raygeom.Nearest, raygeom.FacadePoints, raygeom.Sightings, raygeom.Sides]:
        assert all(f"{field}: " in table.__doc__ for field in table._fields)


def test_numpy_is_the_only_requirement():
    program = (
        "import sys; sys.modules['shapely'] = None; import raygeom; raygeom.Scene().view((0, 0), 1).outlines"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.filterwarnings("ignore:.*non-interactive")
@pytest.mark.parametrize(
    ("example", "holds"),
    [
        ("particle_filter", lambda names: names["error"] < 0.2),
        ("fleet", lambda names: names["is_on_robot"].any() and names["hits"].distance.min() > 0.3),
        ("isovist_map", lambda names: names["widest"].area == names["views"].area.max() > 1000),
        ("racing_env", lambda names: names["crashes"] == [True, False]),
        ("cameras", lambda names: 0.3 < names["is_covered"].mean() < 1),
    ],
)
def test_an_example(example, holds, monkeypatch):
    monkeypatch.setattr(sys, "argv", [example])
    monkeypatch.setitem(sys.modules, "shapely", None)
    pytest.importorskip("matplotlib").use("agg")
    assert holds(runpy.run_path(str(CRATE / "examples" / f"{example}.py")))
