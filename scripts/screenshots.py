"""Take the README's picture from `adjutant demo --browser`, at a phone's width: `python -m scripts.screenshots`."""

import io
from pathlib import Path

from PIL import Image

from tests.harness.browser import demo_page

WIDTH = 420
HEIGHT = 900
TOOLBAR = 110
SCALE = 2


def main() -> None:
    shots = []
    with demo_page(width=WIDTH, height=HEIGHT, scale=SCALE) as (page, demo):

        def shoot(last_button: str) -> None:
            page.get_by_role("button", name=last_button).last.wait_for()
            page.locator("figure img").last.scroll_into_view_if_needed()
            for _ in range(60):
                if page.locator("figure img").last.evaluate("image => image.naturalWidth"):
                    break
                page.wait_for_timeout(500)
            page.mouse.move(WIDTH / 2, HEIGHT / 2)
            page.mouse.wheel(0, 5000)
            page.mouse.move(0, 0)
            page.wait_for_timeout(1500)
            clip = {"x": 0, "y": TOOLBAR, "width": WIDTH, "height": HEIGHT - TOOLBAR}
            shots.append(Image.open(io.BytesIO(page.screenshot(clip=clip))))

        shoot("Attack a system")
        demo.stdin.write("/attack system name:Naboo\nas imperial\n/result winner:Rebels\n")
        demo.stdin.flush()
        shoot("Confirm")
    gap = 24 * SCALE
    sheet = Image.new("RGB", (2 * shots[0].width + gap, shots[0].height), (30, 31, 34))
    for index, shot in enumerate(shots):
        sheet.paste(shot, (index * (shot.width + gap), 0))
    sheet.save(Path(__file__).parents[1] / "docs" / "turn.png", optimize=True)


if __name__ == "__main__":
    main()
