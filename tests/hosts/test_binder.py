"""The environment of binder/, laid over an older Jupyter as repo2docker lays it."""

import pytest

from tests.browser.driver import Lab, Player, jupyter
from tests.hosts.tools import program, run

pytestmark = pytest.mark.hosts
# The Jupyter in the image of repo2docker 2026.4.
IMAGE = "python=3.12", "pip", "ipywidgets=8", "jupyterlab=4.4", "notebook=7.4"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    prefix, mamba = tmp_path_factory.mktemp("binder") / "env", program("micromamba")
    run(mamba, "create", "--yes", "--prefix", prefix, "--channel=conda-forge", *IMAGE)
    run(mamba, "env", "update", "--yes", "--prefix", prefix, "--file=binder/environment.yml")
    run(mamba, "run", "--prefix", prefix, "binder/postBuild")
    return prefix


def test_pip_check_is_clean(prefix):
    assert "No broken requirements" in run(prefix / "bin/python", "-m", "pip", "check")


def test_every_lesson_runs(prefix, tmp_path):
    mamba = program("micromamba")
    lessons = sorted(prefix.glob("lib/python3.12/site-packages/relviz/notebooks/0*.ipynb"))
    assert len(lessons) >= 8
    copies = [tmp_path / lesson.name for lesson in lessons]
    for lesson, copy in zip(lessons, copies, strict=True):
        copy.write_bytes(lesson.read_bytes())
    run(mamba, "run", "--prefix", prefix, "jupyter", "execute", *copies, cwd=tmp_path)


def test_an_explorer_is_live_in_its_jupyterlab_and_voila(prefix, page, tmp_path):
    with jupyter(tmp_path, prefix / "bin/python") as server:
        lab = Lab(page, server)
        assert lab.value("__import__('relviz').__file__").startswith(str(prefix))
        player = lab.show("explore.warp(n_samples=200)")
        picture = player.picture()
        player.choose("Data", "xor")
        player.changes_from(picture)

        name = server.notebook("from relviz import explore\nexplore.information(frame=55)")
        page.goto(server.url(f"voila/render/{name}"))
        player = Player(page)
        player.press("Play")
        player.reaches(60)
