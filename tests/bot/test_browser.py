import os

import pytest
from playwright.sync_api import expect

from tests.harness.browser import CHROMIUM, demo_page


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
def test_a_turn_is_played_in_the_browser_by_form_command_and_button():
    with demo_page() as (page, demo):
        page.get_by_role("button", name="Attack a system").click()
        page.get_by_role("dialog").get_by_role("combobox").first.click()
        page.get_by_role("option", name="Naboo").click()
        page.get_by_role("button", name="Submit").click()
        page.get_by_role("button", name="Rebels won").click()
        page.get_by_role("button", name="Dispute").wait_for()
        page.get_by_role("combobox", name="Viewing as").select_option(label="imperial")
        page.get_by_text("Noted: no losses for Empire").first.wait_for(state="attached")
        page.get_by_role("button", name="Confirm").click()
        page.get_by_text("Turn 8: Empire to attack").first.wait_for()

        page.get_by_role("textbox", name="Message", exact=True).press_sequentially("/status")
        page.get_by_role("option", name="/status").click()
        page.get_by_role("button", name="Send").click()
        page.get_by_text("You play").first.wait_for()

        # The newest post comes into view even if the reader had scrolled away.
        page.get_by_text("The Death Star destroys").last.scroll_into_view_if_needed()
        demo.stdin.write("as newcomer\nskip 11 days\n")
        demo.stdin.flush()
        expect(page.get_by_text("Reminder: Turn 8").last).to_be_in_viewport(timeout=30_000)
        page.get_by_role("combobox", name="Viewing as").select_option(label="newcomer")
    assert demo.returncode == 0
