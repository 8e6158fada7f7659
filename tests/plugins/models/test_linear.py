import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from ablatory.core import Example, FoldData, Labelled, Recording, Schedule, Target, Turn
from ablatory.plugins.encoders.mel import MelStatistics
from ablatory.plugins.models.linear import Linear
from ablatory.plugins.models.support_vectors import SupportVectors
from ablatory.plugins.models.tfidf import TfIdf

ROWS = np.random.default_rng(0).normal(3, 2, (60, 4))
EXAMPLES = [Example("", features={"mel-statistics": row[None]}) for row in ROWS]


def predictions(model, labels, classes=()):
    group = Labelled(EXAMPLES[:50], labels[:50])
    target = Target(name="y", task="classification" if classes else "regression", classes=classes)
    return model.fit(FoldData(group, group, group, target, Schedule(), 0)).predict(EXAMPLES[50:])


@pytest.mark.parametrize("seen", [[0, 3], [0, 1, 3]])
def test_class_probabilities_are_scikit_learns_even_where_a_class_is_absent_from_the_fold(seen):
    labels = np.array(seen, float)[ROWS[:, : len(seen)].argmax(axis=1)]
    theirs = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")).fit(ROWS[:50], labels[:50])
    np.testing.assert_allclose(
        predictions(Linear(), labels, (0, 1, 2, 3))[:, seen], theirs.predict_proba(ROWS[50:]), atol=1e-6
    )


def test_the_support_vector_machine_is_scikit_learns():
    labels = ROWS[:, 0] * ROWS[:, 1]
    theirs = make_pipeline(StandardScaler(), SVR(C=10)).fit(ROWS[:50], labels[:50]).predict(ROWS[50:])
    np.testing.assert_allclose(predictions(SupportVectors(encoder=MelStatistics()), labels)[:, 0], theirs, atol=1e-2)


def test_simplified_and_traditional_chinese_without_spaces_give_the_same_features():
    texts = ["我睡觉不好", "我睡覺不好", "天气很好"]
    examples = [Example("", [Recording(None, (Turn(None, None, "participant", text),))]) for text in texts]
    rows = TfIdf().matrix(examples, TfIdf().learn_inputs(examples)).toarray()
    np.testing.assert_array_equal(rows[0], rows[1])
    assert np.count_nonzero(rows[0]) == len(["我", "睡觉", "不好", *"睡觉不好"])


@pytest.mark.parametrize("model", [Linear(), SupportVectors(encoder=MelStatistics())])
@pytest.mark.parametrize("others", [np.nan, 1.0], ids=["known for a few", "all but constant"])
def test_a_column_that_hardly_varies_in_training_cannot_throw_a_prediction_far_out(model, others):
    rare = np.full(60, others)
    rare[:2], rare[50:] = [1.0, 1.0001], 3.0
    examples = [Example("", features={"mel-statistics": row[None]}) for row in np.column_stack([ROWS, rare])]
    labels = 3 * ROWS[:, 0] + np.random.default_rng(1).normal(0, 2, 60)
    group = Labelled(examples[:50], labels[:50])
    fitted = model.fit(FoldData(group, group, group, Target(name="y", task="regression"), Schedule(), 0))
    assert np.abs(fitted.predict(examples[50:])[:, 0] - labels[50:]).mean() < 5
