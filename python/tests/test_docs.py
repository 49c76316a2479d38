"""The manual's Python, as it stands there."""

import re
from pathlib import Path

import pytest

CLONE = Path(__file__).parents[2]
PAGES = [CLONE / "python" / "README.md", *sorted((CLONE / "docs").rglob("*.md"))]
BLOCKS = {
    f"{page.relative_to(CLONE)}-{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"^```python\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S), 1)
}
# The rest need a vendor's SDK or a framework.
OURS = [name for name, code in BLOCKS.items() if code.startswith("from tickworld")]


def test_every_block_is_python():
    assert len(BLOCKS) > len(OURS) >= 3
    for name, code in BLOCKS.items():
        compile(code, name, "exec")


@pytest.mark.parametrize("name", OURS)
def test_a_block_that_needs_only_tickworld_runs(name, capsys):
    exec(BLOCKS[name], {})
    assert capsys.readouterr().out
