"""The tests are of the installed package, so install it first."""

import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "docs/examples"))


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def instance():
    import lpmap

    return lambda name, **options: lpmap.read(ROOT / "instances" / name, **options)


@pytest.fixture
def shared():
    if not (ROOT.parent / "shared").is_dir():
        pytest.skip("the public instances are not beside the checkout")
    return ROOT.parent / "shared/instances"
