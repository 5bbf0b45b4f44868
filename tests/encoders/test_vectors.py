"""Learned and pretrained vectors."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, LogisticRegression

from leakgauge.encoders import EmbeddingEncoder, PretrainedEncoder, TargetEncoder
from leakgauge.encoders.core.text_model import TextModel
from leakgauge.errors import InputError


@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("task", ["binary", "multiclass", "regression"])
def test_a_model_of_the_folds_vectors_carries_over_to_new_rows(task, columns):
    generator = np.random.default_rng(0)
    X = generator.integers(0, 150, (9000, columns))
    scores = generator.normal(size=(columns, 150, 6))[np.arange(columns), X].sum(axis=1) + generator.gumbel(
        size=(9000, 6)
    )
    y = {"binary": scores[:, 0] > scores[:, 1], "multiclass": scores.argmax(1), "regression": 1e4 * scores[:, 0]}[task]
    model = LinearRegression() if task == "regression" else LogisticRegression(max_iter=500)
    embedded, means = (
        model.fit(encoder.fit_transform(X[:6000], y[:6000]), y[:6000]).score(encoder.transform(X[6000:]), y[6000:])
        for encoder in (EmbeddingEncoder(dimensions=6), TargetEncoder())
    )
    assert embedded > means - 0.02


def test_levels_that_act_alike_lie_together_and_unseen_ones_at_zero():
    x = np.arange(1200) % 12
    encoder = EmbeddingEncoder(dimensions=2).fit(x[:, None], x % 3)
    vectors = encoder.encodings_[0]
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2)
    alike = np.equal.outer(x[:12] % 3, x[:12] % 3)
    assert distances[alike].max() < 0.1 * distances[~alike].min()
    assert encoder.transform([[99]]).tolist() == [[0, 0]]


@pytest.mark.slow
class TestPretrained:
    def test_similar_words_lie_together_even_if_unseen(self):
        encoder = PretrainedEncoder().fit(["nurse", "plumber", "software engineer"])
        known = encoder.transform(["nurse", "plumber", "software engineer"])
        new = pickle.loads(pickle.dumps(encoder)).transform(["programmer", "midwife", None])
        assert (new[:2] @ known.T).argmax(axis=1).tolist() == [2, 0]
        assert_allclose(np.linalg.norm(new, axis=1), [1, 1, 0], atol=1e-5)

    def test_each_text_is_embedded_once(self, monkeypatch):
        embedded, embed = [], TextModel.embed
        monkeypatch.setattr(TextModel, "embed", lambda model, texts: embedded.extend(texts) or embed(model, texts))
        encoder = PretrainedEncoder()
        assert encoder.fit_transform([["oak", "elm"], ["elm", "oak"]] * 50).shape == (100, 768)
        encoder.transform([["oak", "ash"], ["ash", "elm"]])
        assert sorted(embedded) == ["ash", "elm", "oak"]

    def test_a_vector_does_not_depend_on_its_batch(self):
        texts = ["oak", "", "a very long text " * 500, "two words"]
        alone = [PretrainedEncoder().fit_transform([text])[0] for text in texts]
        assert_allclose(PretrainedEncoder().fit_transform(texts), alone, atol=1e-5)

    def test_enough_components_keep_the_distances(self):
        texts = ["oak", "elm", "invoice"]
        full, reduced = (PretrainedEncoder(dimensions=size).fit_transform(texts) for size in (None, 5))
        assert reduced.shape == (3, 5)
        assert_allclose(np.linalg.norm(reduced - reduced[0], axis=1), np.linalg.norm(full - full[0], axis=1), atol=1e-5)

    def test_a_folder_is_a_model(self, tmp_path):
        from huggingface_hub import hf_hub_download

        with pytest.raises(InputError, match="must hold"):
            PretrainedEncoder(model=tmp_path).fit(["oak"])
        for name in ("onnx/model.onnx", "tokenizer.json"):
            (tmp_path / name.removeprefix("onnx/")).symlink_to(hf_hub_download(PretrainedEncoder().model, name))
        assert_allclose(
            PretrainedEncoder(model=tmp_path).fit_transform(["oak"]), PretrainedEncoder().fit_transform(["oak"])
        )
