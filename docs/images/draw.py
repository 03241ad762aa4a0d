"""Runs the guides' code, checks what it prints, and redraws the manual's pictures.

It needs Cargo, and a Python that has raygeom, GeoPandas, Gymnasium and Matplotlib.
"""

import argparse
import os
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import figures
import matplotlib.pyplot as plt

ROOT = Path(__file__).resolve().parents[2]
GUIDES = ROOT / "docs" / "guides"


def blocks(page: str, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def run(command: list[str], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def run_rust(page: str, folder: Path) -> str:
    """Makes the guide's project with the guide's own commands, and returns what its program prints."""
    commands = blocks(page, "sh")[0].replace("../raygeom", '"$0"')
    project = Path(run(["bash", "-ec", f"{commands}pwd", str(ROOT)], folder).splitlines()[-1])
    skeleton, *sections = blocks(page, "rust")
    (project / "src" / "main.rs").write_text(skeleton.replace("Ok(())", "\n".join([*sections, "Ok(())"])))
    # The workspace's lock file keeps a new release of a dependency from failing this check.
    shutil.copy(ROOT / "Cargo.lock", project)
    return run(["cargo", "run"], project)


def run_python(page: str, folder: Path) -> str:
    """Returns what the guide's program prints, when it is run beside the guides' maps."""
    shutil.copytree(GUIDES, folder, dirs_exist_ok=True)
    return run([sys.executable, "-c", "\n".join(blocks(page, "python"))], folder)


def follow(guide: Path, out: Path) -> None:
    page = guide.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        printed = (run_rust if blocks(page, "rust") else run_python)(page, Path(scratch))
        if printed.split() != "".join(blocks(page, "text")).split():
            sys.exit(f"{guide.name} does not show what its code prints, which is:\n{printed}")
        for name in re.findall(r"\(\.\./images/(.*?)\)", page):
            [picture] = Path(scratch).rglob(name)
            shutil.copy(picture, out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images", help="where the pictures go")
    out = parser.parse_args().out
    os.environ.setdefault("CARGO_TARGET_DIR", str(ROOT / "target"))
    os.environ.update(PYTHONUTF8="1", MPLBACKEND="agg", CARGO_TERM_QUIET="true")
    plt.switch_backend("agg")

    for guide in sorted(GUIDES.glob("*.md")):
        follow(guide, out)
    for draw in figures.ALL:
        draw().savefig(out / f"{draw.__name__}.png", dpi=130)
    # The examples would take this script's arguments for their own.
    del sys.argv[1:]
    for example in ["cameras", "racing_env"]:
        runpy.run_path(str(ROOT / "crates" / "raygeom-py" / "examples" / f"{example}.py"))
        plt.savefig(out / f"{example}.png", dpi=80)


if __name__ == "__main__":
    main()
