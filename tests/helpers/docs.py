import re

from tests.helpers.project import ROOT


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def block_with(page, language, text):
    return next(block for block in blocks(page, language) if text in block)
