import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(command, check=True, capture_output=True)  # Builds it from the source archive.
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


def test_the_wheel_ships_every_source_file(unpacked):
    homes = {"lfitx": "", "fairsample": "", "prolog": "lfitx", "asp": "lfitx"}
    wanted = {
        Path(home, file.relative_to(ROOT))
        for folder, home in homes.items()
        for file in (ROOT / folder).rglob("*.*")
        if file.suffix != ".pyc"
    }
    assert Path("lfitx/py.typed") in wanted
    assert {file for file in wanted if not (unpacked / file).exists()} == set()


@pytest.mark.prolog
def test_every_engine_runs_from_the_wheel(unpacked, tmp_path):
    code = "import lfitx._cli as cli; print(cli.__file__); cli.main(['doctor'])"
    environment = {**os.environ, "PYTHONPATH": str(unpacked)}
    said = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert said.startswith(str(unpacked))
    assert said.count("engine: works") == 3
