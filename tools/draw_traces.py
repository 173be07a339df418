"""Draws docs/traces.svg, the README's picture, from the plots in three audit reports."""

import re
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CAPTIONS = {
    "plain": "plain: the prompt shows",
    "scan": "scan: identical",
    "pool": "pool: random",
}
PROMPTS = ["prose", "one word, repeated"]
AXES = "Table accesses while encoding: time runs to the right, and addresses upward"
WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 248, 188, 30, 30, 20


def plots_for(engine: str) -> list[str]:
    with tempfile.NamedTemporaryFile() as page:
        options = ["--engine", engine, "--level", "table", "--html", page.name]
        subprocess.run([ROOT / "build/otro", "audit", *options], capture_output=True)
        return re.findall(r"<svg[^>]*>(.*?)</svg>", Path(page.name).read_text())


def main() -> None:
    width = LEFT + len(CAPTIONS) * (WIDTH + 8)
    height = TOP + len(PROMPTS) * (HEIGHT + 8) + BOTTOM
    parts = [
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}'",
        " font-family='sans-serif' font-size='14' text-anchor='middle'>",
        f"<rect width='{width}' height='{height}' fill='white'/>",
        f"<text x='{(LEFT + width) // 2}' y='{height - 8}' font-size='12'>{AXES}</text>",
    ]
    for row, prompt in enumerate(PROMPTS):
        y = TOP + row * (HEIGHT + 8) + HEIGHT // 2
        parts.append(f"<text transform='translate(20 {y}) rotate(-90)'>{prompt}</text>")
    for column, (engine, caption) in enumerate(CAPTIONS.items()):
        x = LEFT + column * (WIDTH + 8)
        parts.append(f"<text x='{x + WIDTH // 2}' y='20'>{caption}</text>")
        for row, plot in enumerate(plots_for(engine)[: len(PROMPTS)]):
            parts.append(f"<g transform='translate({x + 4} {TOP + row * (HEIGHT + 8) + 4})'>{plot}")
            parts.append(
                f"<path d='M-4-4h{WIDTH}v{HEIGHT}h-{WIDTH}z' fill='none' stroke='#aaa'/></g>"
            )
    (ROOT / "docs/traces.svg").write_text("\n".join([*parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
