#!/usr/bin/env python3
"""Checks that the manual's code is taken from the examples that the tests run, and that its links lead somewhere."""

import re
import sys
from pathlib import Path

root = Path(__file__).resolve().parent.parent


def squeezed(text: str) -> str:
    return " ".join(text.split())


examples = [squeezed(path.read_text(encoding="utf-8"))
            for path in (root / "tools/examples").rglob("*") if path.suffix in {".cpp", ".cl"}]
faults = []
for page in [root / "README.md", root / "CHANGELOG.md", *sorted((root / "docs").glob("*.md"))]:
    text = page.read_text(encoding="utf-8")
    for block in re.findall(r"^```(?:cpp|c|opencl)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        for paragraph in block.split("\n\n"):
            if not any(squeezed(paragraph) in example for example in examples):
                faults.append(f"{page.name}: this is in no example:\n{paragraph}")
    for target in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", re.sub(r"```.*?```", "", text, flags=re.DOTALL)):
        if not (page.parent / target).exists():
            faults.append(f"{page.name}: the link to {target} leads nowhere")
sys.exit("\n".join(faults) or None)
