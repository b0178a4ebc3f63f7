from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "mark"), [("a.CSV", b"epoch,error"), ("a.npz", b"weights_2"), ("a.onnx", b"Gemm")]
)
def test_the_suffix_chooses_the_export(run, name, mark):
    assert run(f"export typed.mlpviz -o {name}")[:2] == (0, "")
    assert mark in Path(name).read_bytes()


@pytest.mark.parametrize(("name", "mark"), [("a.svg", b"<svg"), ("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_graph_as_a_picture(run, qapp, name, mark):
    assert run(f"export xor -o {name} --digits 3").status == 0
    assert mark in Path(name).read_bytes()[:500]


@pytest.mark.parametrize("name", ["a.md", "a.tex"])
def test_a_worksheet_with_and_without_its_answers(run, name):
    for options, has_answer in (("", True), ("--matrices --pattern 1", True), ("--blank", False)):
        assert run(f"worksheet typed.mlpviz -o {name} --digits 7 {options}").status == 0
        assert ("0.0363503" in Path(name).read_text("utf-8")) == has_answer


def test_a_worksheet_as_pdf(run, qapp):
    assert run("worksheet typed.mlpviz -o a.pdf").status == 0
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export pets.csv -o ./pets.csv", "overwrite the source"),
        ("export xor -o a.docx", "must end in .svg"),
        ("worksheet xor -o a.svg", "must end in .pdf, .tex or .md"),
        ("worksheet xor -o a.md --pattern 9", "no pattern 9"),
        ("worksheet xor -o a.md --digits 10", "--digits"),
        ("export xor", "-o"),
    ],
)
def test_a_refusal_writes_nothing(run, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line)
    assert result.status == 2 and message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
