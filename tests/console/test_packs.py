import pytest
from playwright.sync_api import expect

from forecue.packs.library import home_library
from tests.console.browsing import MARKUP, faint_text

JSON = {"Accept": "application/json"}


@pytest.fixture
def copy(served):
    """A pack of the user's own whose course, and so whose model, is a bundled one."""
    served.client.post("/packs", data={"name": "Ours", "model": "anaphylaxis"})
    return home_library().folder / "ours.yaml"


def test_an_educator_creates_mends_tries_saves_and_deletes_a_pack(page):
    page.goto("/packs")
    page.get_by_label("Name").fill("Our anaphylaxis")
    page.get_by_label("Start from").select_option("anaphylaxis")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#verdict")).to_have_text("No faults")
    editor, file = page.get_by_label("The pack"), home_library().find("our-anaphylaxis")
    text = editor.input_value()
    assert text == file.text

    editor.fill(text.replace("{concept: tryptase", "{concept: triptase"))
    line = text[: text.index("{concept: tryptase")].count("\n") + 1
    page.get_by_role("button", name=f"Line {line}: there is no concept 'triptase'").click()
    assert "triptase" in editor.evaluate("e => e.value.slice(e.selectionStart, e.selectionEnd)")
    expect(page.locator("#numbers .bad")).to_have_text(str(line))
    assert faint_text(page) == []

    editor.fill(text.replace("Sends tryptase", f'"{MARKUP}"'))
    page.get_by_label("What the team says").fill("Tryptase has been sent")
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#turns")).to_contain_text(f"ticks{MARKUP}")
    assert file.text == text
    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_contain_text("Saved.")

    page.get_by_role("link", name="Read it").click()
    expect(page.locator(".items")).to_contain_text(MARKUP)
    expect(page.get_by_text("No clinician has reviewed")).to_be_visible()
    assert faint_text(page) == []
    page.get_by_role("link", name="Edit").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("status")).to_contain_text("is deleted")
    assert not file.path.exists()


@pytest.mark.parametrize(("guideline", "dose"), [("aha", "1 mg IV"), ("erc", "500 micrograms IV")])
def test_a_pack_shows_the_doses_of_the_chosen_guideline(served, guideline, dose):
    html = served.client.get(f"/packs/bradycardia?guideline={guideline}").text
    assert f'<th scope="row">Atropine</th><td>{dose}' in html


def test_a_save_never_overwrites_another_edit_and_keeps_a_draft_with_errors(served, copy):
    version = served.client.get("/packs/ours/edit").text.split('data-version="')[1][:64]

    def save(text):
        draft = {"text": text, "version": version}
        return served.client.post("/packs/ours/save", json=draft, headers=JSON)

    assert "keep the line" in save("id: theirs").json()["error"]
    assert save("id: ours\n").json()["errors"]
    assert save("id: ours\ntitle: Later").status_code == 409
    assert copy.read_text() == "id: ours\n"
    assert "3 to mend" in served.client.get("/packs").text


@pytest.mark.parametrize("verb", ["save", "delete"])
def test_a_bundled_pack_cannot_be_changed(served, verb):
    reply = served.client.post(f"/packs/anaphylaxis/{verb}", json={"text": ""}, headers=JSON)
    assert "Make a copy" in reply.json()["error"]


def test_a_pack_is_never_named_by_a_path(served, copy):
    reply = served.client.post("/packs", data={"name": "Other", "model": str(copy)}, headers=JSON)
    assert "There is no scenario" in reply.json()["error"]


def test_a_pack_shows_its_own_guidelines_and_what_is_unconfirmed(served, copy):
    copy.write_text(copy.read_text() + "guidelines: {ward: erc}\n")
    html = served.client.get("/packs/ours?guideline=ward").text
    assert 'href="?guideline=ward" aria-current="true"' in html
    assert "<h2>Not confirmed</h2>" in html
    assert "<h2>Key times</h2>" in html


def test_a_pack_s_name_may_have_accents(page):
    page.goto("/packs")
    page.get_by_label("Name").fill("Arrêt du cœur à Łódź")
    page.get_by_role("button", name="Create").click()
    expect(page.locator("#verdict")).not_to_have_text("Checking")
    assert "title: Arrêt du cœur à Łódź" in home_library().find("arret-du-coeur-a-lodz").text
