"""Terms that an edition has settled on."""

import re

import pytest

import kurs
from kurs import words
from tools import translate
from tools.templates import templates


@pytest.mark.needs("tr")
def test_turkish_says_that_a_thin_cell_has_few_samples(trace):
    """Its word for thin, "ince", is said of paper or thread."""
    with words.speaking("tr"):
        assert "az örnekli hücre" in repr(kurs.coverage(trace))
    said = (str(message.string) for each in templates() for message in translate.read("tr", each))
    assert [text for text in said if re.search(r"\b[iİ]nce(dir)?\b", text)] == []
