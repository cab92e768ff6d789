"""What differs on the devices of a class: plain HTTP, other browsers, and old ones."""

import pytest


@pytest.mark.parametrize("name", ["run.somrun", "map.py", "codebook.cod", "key.html", "rows.csv"])
def test_every_kind_of_file_arrives_over_plain_http(scripts, name):
    assert not scripts.evaluate("isSecureContext")
    save = "async name => (await import('./downloads.js')).download(name, 'σ = 5')"
    with scripts.expect_download() as started:
        scripts.evaluate(save, name)
    assert started.value.suggested_filename == name
    assert started.value.path().read_text(encoding="utf-8") == "σ = 5"


def test_a_saved_run_arrives_and_can_be_picked_on_any_device(bench):
    tab = bench("net=space&seed=1&step=40")
    tab.wait_for_step(40)
    tab.page.get_by_text("Share and save").click()
    file = {"name": "run.somrun", "mimeType": "", "buffer": tab.download("Save run")}
    other = bench()
    picker = other.page.get_by_label("Open run")
    assert picker.get_attribute("accept") is None  # iOS would gray the file out
    picker.set_input_files(file)
    other.wait_for_step(40)
