import os

import pytest

from relviz.cli import main
from tests.tables.samples import HOSTILE, birds, outputs


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    birds(40).rename(columns={"noise": HOSTILE}).to_csv("birds.csv", sep=";", decimal=",")
    outputs(30).to_csv("outputs.csv", index=False)
    (tmp_path / "old.html").write_text("the old report")
    return tmp_path


def test_a_report_is_written_and_the_answer_printed(folder, capsys):
    assert main(["report", "birds.csv", "--target", " KIND"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("The pattern is real.")
    ranked = [line.split("%  ")[1] for line in out.splitlines() if "%  " in line]
    assert ranked[0] == "wing"
    assert sorted(ranked) == [HOSTILE, "site", "wing"]
    assert "fold 5 of 5" in err
    assert any(line.startswith("column 1:") and "--keep" in line for line in err.splitlines())
    page = (folder / "birds.html").read_text(encoding="utf-8")
    assert page.count("<div data-relviz=") == 4
    assert HOSTILE not in page
    assert "&lt;/script&gt;&lt;b&gt;$x_{$ 長さ" in page


def test_several_targets_give_landmarks_and_options_reach_the_analysis(folder, capsys):
    command = "report outputs.csv -t y_a* -t y_b1 --drop idle --header 1 --folds blocks -o old.html"
    assert main(command.split()) == 0
    out, err = capsys.readouterr()
    assert "4 targets" in out
    assert "idle" not in out
    assert "consecutive" in err
    assert "full ridge" in (folder / "old.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.csv -t kind", "absent.csv"),
        ("birds.csv", "Name a target"),
        ("birds.csv -t knd", "nearest names are 'kind'"),
        ("birds.csv -t kind --header top", "header must be"),
        ("birds.csv -t kind --bins 1", "bins must be"),
        ("birds.csv -t kind --across wng", "nearest names are 'wing'"),
        ("birds.csv -t kind --across wing --up wing", "different variables"),
        ("outputs.csv -t y_* --across a", "one target"),
        ("birds.csv -t kind --sheet one", "sheet does not apply"),
        ("birds.csv -t kind -o birds.csv", "overwrite the table"),
        ("birds.csv -t kind -o .", "is a folder"),
        ("birds.csv -t kind -o nowhere/r.html", "no folder"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(folder, capsys, arguments, cause):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert main(["report", "-o", "old.html", *arguments.split()]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_failed_write_leaves_the_old_report(folder, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "replace", fail)
    assert main(["report", "outputs.csv", "-t", "y_a*", "-o", "old.html"]) == 1
    assert (folder / "old.html").read_text() == "the old report"
    assert len(list(folder.iterdir())) == 3


def test_only_a_web_page_is_ever_replaced(folder, capsys):
    before = (folder / "outputs.csv").read_bytes()
    assert main(["report", "birds.csv", "--target", "kind", "-o", "outputs.csv"]) == 1
    assert "end its name with .html" in capsys.readouterr().err
    assert (folder / "outputs.csv").read_bytes() == before


def test_without_o_only_a_report_of_ours_is_replaced(folder, capsys):
    command, page = ["report", "outputs.csv", "-t"], folder / "outputs.html"
    page.write_text(mine := "<!doctype html><p>My notes on relviz report</p>")
    assert main([*command, "y_a*"]) == 1
    err = capsys.readouterr().err
    assert (err.count("\n"), page.read_text()) == (1, mine)
    assert "-o outputs.html" in err
    page.unlink()
    assert main([*command, "y_a*"]) == 0
    assert main([*command, "no such column"]) == 1  # a report is no obstacle
    assert "no column" in capsys.readouterr().err


def test_a_read_only_page_is_refused_before_the_table_is_read(folder, capsys):
    (folder / "old.html").chmod(0o444)
    assert main(["report", "birds.csv", "-t", "no such column", "-o", "old.html"]) == 1
    assert "read-only" in capsys.readouterr().err
