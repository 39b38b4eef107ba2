"""The generated pages follow the source. If these fail, run `python -m tools.write_manual`."""

from tools.write_manual import CONTRIBUTING, REFERENCE, contributing_page, reference_page


def test_the_reference_is_up_to_date():
    assert REFERENCE.read_text(encoding="utf-8").splitlines() == reference_page().splitlines()


def test_the_map_of_the_modules_is_up_to_date():
    assert CONTRIBUTING.read_text(encoding="utf-8").splitlines() == contributing_page().splitlines()
