import pytest

from veracity.corpus.errors import VeracityError
from veracity.io.lists import read_seeds


@pytest.mark.parametrize(
    "text",
    [
        "http://a.example/x,y\nhttps://b.example/",
        "\ufeff# seeds\r\n\r\n http://a.example/x,y \r\nb.example\r\n",
        'URL\n"http://a.example/x,y"\nb.example',
        "My sites\n\nName;Url\nA;http://a.example/x,y\n;\nB;b.example",
    ],
)
def test_seed_lists_as_people_save_them(tmp_path, text):
    (tmp_path / "seeds.csv").write_text(text)
    assert read_seeds(tmp_path / "seeds.csv") == ["http://a.example/x,y", "https://b.example/"]


@pytest.mark.parametrize(
    "row", ["http://a.example/x,first", "http://a.example/x;first", "a.example\tfirst", "Link,Note"]
)
def test_a_second_column_is_not_taken_for_part_of_a_seed(tmp_path, row):
    (tmp_path / "seeds.csv").write_text(row)
    with pytest.raises(VeracityError, match="needs a header row"):
        read_seeds(tmp_path / "seeds.csv")


def test_a_bad_seed_is_named_with_its_line(tmp_path):
    (tmp_path / "seeds.txt").write_text("a.example\n\nno address")
    with pytest.raises(VeracityError, match="line 3"):
        read_seeds(tmp_path / "seeds.txt")
