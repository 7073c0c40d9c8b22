import pytest
from helpers import visible_text
from huggingface_hub import ModelCard
from rendered import markdown_text, several

from unconfuse.render import formats
from unconfuse.render.renderer import Renderer


def card(**given):
    made = formats.documents("card", Renderer(several([[9, 1], [1, 9]], card=given)))
    readme, page = (next(made).content.decode() for _ in range(2))
    return ModelCard(readme), visible_text(page)


@pytest.mark.parametrize(
    ("dataset", "its_id"),
    [
        ("stanfordnlp/IMDB_v1.1", "stanfordnlp/IMDB_v1.1"),
        ("Breast Cancer Wisconsin (Diagnostic)", "breast-cancer-wisconsin-diagnostic"),
        ("Reçus 2026/Q1/EU", "recus-2026-q1-eu"),
        ("天気", "unspecified"),
    ],
)
def test_a_dataset_is_shown_by_its_name_and_listed_by_an_id(dataset, its_id):
    loaded, page = card(dataset=dataset, task="Text Classification")
    result = loaded.data.eval_results[0]
    assert (result.dataset_type, result.dataset_name, result.task_type) == (its_id, dataset, "text-classification")
    assert f"Test set: {dataset}" in page and f"Test set: {dataset}" in markdown_text(loaded.text)


@pytest.mark.parametrize(
    ("given", "listed"),
    [
        ("MIT", ("mit", None)),
        ("Apache 2.0", ("apache-2.0", None)),
        ("Acme, internal use", ("other", "acme-internal-use")),
    ],
)
def test_a_licence_that_the_hub_does_not_know_is_listed_as_other(given, listed):
    loaded, page = card(license=given)
    assert (loaded.data.license, loaded.data.license_name) == listed and f"Licence: {given}" in page
