import numpy as np
import pytest

from mlpviz.engine.base import InputError, finish
from mlpviz.engine.dataset import Dataset
from mlpviz.files.tables import Choices, match_inputs, parse_text

BIRDS = "kind,island,bill length,mass\nA,north,39.1,3750\nB,south,46.5,5200\nA,south,38,3600\n"


def match(text, data):
    return finish(match_inputs(finish(parse_text(text, "new.csv")), data))


@pytest.fixture
def birds(read):
    return read(BIRDS, targets=("kind",)).data


@pytest.mark.parametrize(
    "text",
    [
        "island,bill length,mass\nsouth,40.5,4000",
        "MASS;note;Bill_Length;kind;Island\n4000;x;40,5;?;SOUTH",
        "south,40.5,4000",
        "A,south,40.5,4000",
        "south,40.5,4000,A",
        "17,south,40.5,4000",
    ],
)
def test_one_row_in_any_layout(birds, text):
    assert match(text, birds).inputs.tolist() == [[1, 40.5, 4000]]


def test_rows_with_a_missing_value_keep_their_place(birds):
    matched = match("island,bill length,mass\nNA,1,2\nnorth,3,4\nsouth,,6\nsouth,7,8\n", birds)
    assert matched.usable.tolist() == [False, True, False, True]
    assert matched.inputs[matched.usable].tolist() == [[0, 3, 4], [1, 7, 8]]
    assert "lines 2, 4" in matched.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("island,mass\nnorth,1\n", 'needs the column "bill length"'),
        ("a,b,c\nnorth,1,2\n", 'needs the columns "island", "bill length", "mass"'),
        ("island,bill length,mass\nnorth,1,2\neast,1,2\n", 'line 3, column "island": .* not seen "east"'),
        ("island,bill length,mass\nnorth,1,2x\n", 'line 2, column "mass": "2x" is not a number'),
        ("1,2\n", "it has 2 columns, but the network needs 3 inputs"),
        ("island,bill length,mass\n", "no rows of data"),
    ],
)
def test_what_is_wrong_is_named(birds, text, message):
    with pytest.raises(InputError, match=message):
        match(text, birds)


@pytest.mark.parametrize("text", ["2,13.5,100", "13.5,100", ",13.5,100", "?,13.5,100", "a,b\n13.5,100"])
def test_a_headerless_table_with_its_class_first(read, text):
    data = read("1,14.2,127\n2,12.3,88\n1,13.1,101\n2,12,90\n", targets=("1",)).data
    assert match(text, data).inputs.tolist() == [[13.5, 100]]


@pytest.mark.parametrize("text", ["1000031,5,3,2", "1000031,5,3", "5,3", "5,3,4"])
def test_a_headerless_table_with_an_ignored_id(read, text):
    data = read("1000025,5,1,2\n1002945,8,4,4\n1015425,3,1,2\n1015426,7,3,4\n", ignore=("1",)).data
    assert match(text, data).inputs.tolist() == [[5, 3]]


def test_a_first_row_with_one_value_is_not_a_title(birds):
    assert match("south,,\nsouth,40,4000\nnorth,41,3000\n", birds).usable.tolist() == [False, True, True]


def test_an_empty_cell_does_not_shift_a_single_row(read):
    data = read("1.5,2,3,0\n2.5,3,1,1\n").data
    assert match("1.5,,3,1", data).usable.tolist() == [False]


@pytest.mark.parametrize("text", ["x\n1.5\n\n2.5\n", "1.5\nNA\n2.5", "X\n1,5\n?\n2,5\n"])
def test_one_column(read, text):
    matched = match(text, read("x,y\n1,0.5\n3,1.5\n").data)
    assert (matched.inputs[:, 0].tolist(), matched.usable.tolist()) == ([1.5, 0, 2.5], [True, False, True])


@pytest.mark.parametrize("text", ["sun\nlight rain", "sky\nsun\nlight rain", "sun,no\nlight rain,yes"])
def test_a_table_of_text_alone(read, text):
    data = read("sky,go\nsun,no\nlight rain,yes\nsun,yes\n").data
    assert match(text, data).inputs.tolist() == [[1], [0]]


@pytest.mark.parametrize("text", ["0,1\n1,1", "x1 x2\n0 1\n1 1", "0,1,1\n1,1,0"])
def test_typed_patterns_go_by_position(text):
    xor = Dataset.typed(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]]))
    assert match(text, xor).inputs.tolist() == [[0, 1], [1, 1]]


def test_row_numbers_before_the_training_layout(read):
    data = read("5.1,3.5,a\n6.2,2.9,b\n4.9,3.1,a").data
    assert match('"","l","w","kind"\n1,5.0,3.4,a\n2,6.1,3.0,b', data).inputs.tolist() == [[5, 3.4], [6.1, 3]]


def test_unnamed_inputs_go_by_their_names_on_screen():
    data = Dataset.typed(np.eye(2), np.eye(2))
    assert match("x2,x1\n0.5,0.25", data).inputs.tolist() == [[0.25, 0.5]]


def test_the_named_target_may_be_absent(birds):
    table = finish(parse_text("island,bill length,mass\nsouth,40.5,4000", "new.csv"))
    assert finish(match_inputs(table, birds, Choices(targets=("kind",)))).inputs.tolist() == [[1, 40.5, 4000]]
