"""Topic-GCN and InducT-GCN as a run uses them."""

import importlib.util
import json
from dataclasses import replace

import numpy as np
import pytest
from safetensors import numpy as safetensors
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from ablatory.core import Example, FoldData, Labelled, Participant, Recording, Schedule, Target, Turn, UserError
from ablatory.core.catalogue import import_corpus
from ablatory.core.experiment.audit import Audit
from ablatory.core.experiment.fitting import fit
from ablatory.core.experiment.plan import make_plan
from ablatory.core.experiment.progress import Progress
from ablatory.core.recipes.settings import change, load_recipe
from ablatory.core.recipes.study import load_study
from ablatory.plugins.models.tfidf import TfIdf
from ablatory.plugins.models.topic_gcn import InducTGCN, TopicGCN
from ablatory.plugins.models.topic_gcn.documents import Document
from ablatory.plugins.models.topic_gcn.topics import Topics, learn_topics
from ablatory.plugins.models.topic_gcn.vectors import learn_vectors
from benchmarks.topic_gcn_trial import interviews
from helpers import DEMO, prepare, run_here, wait_for_run

LOW = ["gloomy", "weary", "hopeless", "sleepless", "worthless", "drained"]
WELL = ["cheerful", "rested", "hopeful", "lively", "content", "thankful"]
TARGET = Target(name="depressed", task="classification", classes=(False, True))
needs_fasttext = pytest.mark.skipif(not importlib.util.find_spec("gensim"), reason="FastText is an extra")
QUICK = {"steps": 150, "learning_rate": 0.01}
MODELS = {
    "baseline": TopicGCN(features="one-hot", topics=None, **QUICK),
    "fasttext": TopicGCN(features="fasttext", topics=None, **QUICK),
    "lsa": TopicGCN(topics="lsa", **QUICK),
    "lda": TopicGCN(topic_count=2, **QUICK),
    "one-way": TopicGCN(features="one-hot", topic_count=2, graph="one-way", noisy_states=True, keep="best", **QUICK),
    "induct": InducTGCN(),
}


def said(text, person="someone"):
    turns = (Turn(None, None, "interviewer", "Any secrets?"), Turn(None, None, "participant", text))
    return Example(person, [Recording(None, turns)])


def people(count, seed, themes=(WELL, LOW), space=" "):
    random, labels = np.random.default_rng(seed), np.arange(count) % 2
    texts = [[*random.choice(themes[label], 25), *(f"n{n}" for n in random.integers(20, size=8))] for label in labels]
    examples = [said(space.join(random.permutation(text)), f"p{seed}-{n}") for n, text in enumerate(texts)]
    return Labelled(examples, labels.astype(float))


def fold(**options):
    train, validation = people(24, 0, **options), people(24, 1, **options)
    return FoldData(train, validation, train + validation, TARGET, Schedule(), seed=3)


def saved_and_loaded(value):
    if isinstance(value, dict):
        return {key: saved_and_loaded(part) for key, part in value.items()}
    if isinstance(value, np.ndarray):
        return safetensors.load(safetensors.save({"": np.ascontiguousarray(value)}))[""]
    return json.loads(json.dumps(value))


@pytest.fixture(scope="module", params=MODELS)
def fitted(request):
    if request.param == "fasttext":
        pytest.importorskip("gensim")
    return MODELS[request.param].fit(fold())


def test_a_planted_signal_is_found(fitted):
    test = people(20, 2)
    assert (fitted.predict(test.examples).argmax(axis=1) == test.labels).mean() >= 0.9


def test_a_prediction_is_the_same_alone_and_among_others(fitted):
    examples = [*people(4, 2).examples, said("gloomy cheerful rested gloominess"), said("the"), said("")]
    together = fitted.predict(examples)
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_allclose([fitted.predict([example])[0] for example in examples], together, atol=1e-12)


def test_a_restored_model_predicts_and_explains_the_same(fitted):
    examples = [*people(4, 2).examples, said("gloomy cheerful rested gloominess")]
    restored = fitted.model.restore(saved_and_loaded(fitted.state()), TARGET)
    np.testing.assert_array_equal(restored.predict(examples), fitted.predict(examples))
    assert restored.explain(examples[-1]) == fitted.explain(examples[-1])


def test_an_explanation_adds_up_to_the_prediction(fitted):
    example = said("Gloomy, weary and HOPELESS, n3, if thankful; such gloominess.")
    (view,), (probabilities,) = fitted.explain(example), fitted.predict([example])
    bias = fitted.network.second_bias[probabilities.argmax()] - fitted.network.second_bias[probabilities.argmin()]
    # The ancestor's first layer has biases too.
    if isinstance(fitted.model, TopicGCN):
        total = bias + sum(row["Log-odds"] for row in view.table)
        assert total == pytest.approx(np.ptp(np.log(probabilities)), abs=1e-5)
    else:
        assert view.highlights["gloomy"] > 0 > view.highlights["thankful"]
    assert max(map(abs, view.highlights.values())) == 1
    assert view.highlights.keys() <= {"gloomy", "weary", "hopeless", "n3", "thankful", "gloominess"}
    assert any(row["Word or topic"].startswith("Topic") for row in view.table) == bool(fitted.nodes.topics)


def test_views_show_planted_topics_and_every_node():
    model, data = TopicGCN(topic_count=2, **QUICK), fold()
    data = replace(data, whole=data.train)
    views = {view.title: view for view in model.fit(data).views([])}
    assert {row["Leans to"]: set(row["Words"].split(", ")[:6]) for row in views["Topics"].table} == {
        "no": set(WELL),
        "yes": set(LOW),
    }
    no, yes = views["The most telling words"].figure["data"]
    assert no["x"][0] in WELL
    assert yes["x"][0] in LOW
    nodes = views["Every node's class probabilities"].table
    # Three of the 32 words were said by fewer than five people.
    assert [row["Kind"] for row in nodes] == ["word"] * 29 + ["topic"] * 2 + ["participant"] * 24
    assert [row["P(no)"] + row["P(yes)"] for row in nodes] == pytest.approx([1] * 55)


@pytest.mark.parametrize("method", ["lsa", "lda"])
def test_the_sweep_keeps_the_most_coherent_number_of_topics(method):
    fitted = TopicGCN(features="one-hot", topics=method, topic_count=None, lda_passes=2, steps=1).fit(fold())
    views = {view.title: view for view in fitted.views([])}
    curve = views["Topic coherence"].figure["data"][0]
    # 32 words cannot make 40 topics.
    assert curve["x"] == [*range(2, 21), 30]
    assert len(views["Topics"].table) == curve["x"][np.argmax(curve["y"])]


@pytest.mark.parametrize("model", ["lda", "induct"])
def test_no_view_shows_a_word_that_one_person_said_at_many_visits(model):
    data, secret = fold(), "zanzibar " * 30
    visits = Labelled([said(secret + "gloomy", f"one @ {visit}") for visit in range(8)], np.ones(8))
    fitted = MODELS[model].fit(replace(data, train=data.train + visits, whole=data.whole + visits))
    (own,) = fitted.explain(said("zanzibar gloomy"))
    assert "zanzibar" in fitted.nodes.vocabulary.words and "gloomy" in str(own.table)
    assert "zanzibar" not in str([*fitted.views([]), replace(own, highlights={})])


def test_weak_signs_in_short_texts_are_read_as_well_as_by_word_counts_and_without_false_certainty():
    random, ranks = np.random.default_rng(0), np.arange(1, 2001)

    def writers(count):
        labels = np.arange(count) % 2
        chances = [(1 + label * (ranks % 5 == 0)) / (ranks + 10) for label in labels]
        texts = [" ".join(f"w{rank}" for rank in random.choice(ranks, 40, p=own / own.sum())) for own in chances]
        return Labelled([said(text, f"p{n}") for n, text in enumerate(texts)], labels.astype(float))

    whole, test = writers(200), writers(1000)
    data = FoldData(whole.take(range(160)), whole.take(range(160, 200)), whole, TARGET, Schedule(), seed=0)
    ours, counted = (model.fit(data).predict(test.examples)[:, 1] for model in (TopicGCN(), TfIdf()))
    assert roc_auc_score(test.labels, ours) > max(0.6, roc_auc_score(test.labels, counted) - 0.04)
    assert np.mean(abs(ours - 0.5) > 0.49) < 0.05


@pytest.mark.slow
def test_long_interviews_that_differ_little_are_not_all_given_one_class():
    random = np.random.default_rng(1)
    whole, test = interviews(140, 1500, random), interviews(100, 1500, random)
    fitted = TopicGCN().fit(FoldData(whole, whole, whole, TARGET, Schedule(), seed=0))
    assert balanced_accuracy_score(test.labels, fitted.predict(test.examples).argmax(axis=1)) > 0.62


def test_only_the_papers_way_of_keeping_a_step_is_audited_and_leaves_the_validation_people_unseen():
    for keep, learners in (("last", 48), ("best", 24)):
        model = TopicGCN(keep=keep, topics=None, steps=2)
        fitted, is_papers = model.fit(fold()), keep == "best"
        assert (len(fitted.people), fitted.without is None) == (learners, is_papers)
        assert model.spares_validation() == bool(model.paper()) == is_papers


def test_class_names_are_text_in_figures():
    data = replace(fold(), target=Target(name="group", task="classification", classes=("<b>x", "y")))
    fitted = MODELS["baseline"].fit(data)
    for view in (fitted.views([])[0], *fitted.explain(said("cheerful gloomy"))):
        assert "&lt;b&gt;x" in json.dumps(view.figure)
        assert "<b>" not in json.dumps(view.figure)


def test_only_the_training_peoples_own_words_are_fitted():
    data = replace(fold(), validation=Labelled([said("unheard unheard"), said("unheard")], np.array([0.0, 1.0])))
    state = str(saved_and_loaded(MODELS["lda"].fit(data).state()))
    assert "gloomy" in state
    assert "unheard" not in state
    assert "secrets" not in state


@pytest.mark.parametrize("name", ["baseline", "lda", "induct"])
def test_chinese_without_spaces_is_read(name):
    chinese = {"themes": (["开心", "快乐"], ["难过", "疲倦"]), "space": ""}
    fitted = MODELS[name].fit(fold(**chinese))
    assert fitted.predict([said("我很开心快乐"), said("我很难过疲倦")]).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("model", "text", "message"),
    [
        (TopicGCN(), "the and", "no word, stop words aside"),
        pytest.param(TopicGCN(features="fasttext"), "word{}", "FastText cannot learn", marks=needs_fasttext),
        (InducTGCN(), "word{}", "no word twice"),
        (TopicGCN(topics="lsa", topic_count=9), "word{}", "at most 4 topics, not 9"),
        (TopicGCN(features="one-hot", topics="bertopic"), "word{}", "no topic of 2 or more among 4 passages"),
        (InducTGCN(learning_rate=1e30), "same same word{0} word{0}", "diverged"),
    ],
)
def test_what_cannot_be_learnt_is_refused(model, text, message):
    few = Labelled([said(text.format(number)) for number in range(4)], np.array([0.0, 1, 0, 1]))
    with pytest.raises(UserError, match=message):
        model.fit(FoldData(few, few, few, TARGET, Schedule(), seed=0))


def test_a_missing_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    TopicGCN().check()
    with pytest.raises(UserError, match="install bertopic"):
        TopicGCN(topics="bertopic").check()
    with pytest.raises(UserError, match="install fasttext"):
        TopicGCN(features="fasttext").check()


def test_a_bertopic_edge_is_the_cosine_to_the_whole_interview():
    topics = Topics("bertopic", [["a"]] * 3, ["a"], np.ones((3, 1)), np.array([[2.0, 0], [1, 1], [-1, 0]]))
    documents = [Document(("two passages",), "none", np.eye(2)), Document((), "none")]
    np.testing.assert_allclose(topics.document_edges(documents), [[0.5**0.5, 1, 0], [0, 0, 0]])


@needs_fasttext
def test_a_search_fits_fasttext_and_the_topics_once(registry):
    changes = {"model.topics": "lsa", "search.trials": 3, "search": {"space": {"model.steps": [5, 10]}}}
    learn_vectors.cache_clear()
    learn_topics.cache_clear()
    fit(change(load_recipe(registry, "topic-gcn-paper"), changes, registry), fold(), registry)
    assert learn_vectors.cache_info()[:2] == learn_topics.cache_info()[:2] == (3, 1)


def test_choosing_on_the_test_people_finds_signal_in_shuffled_labels_and_honest_folds_do_not(registry):
    options = {"name": "topic-gcn", "features": "one-hot", "topics": None, "noisy_states": True, "keep": "best"}
    recipe = change(
        load_recipe(registry, "topic-gcn"),
        {"model": options | {"optimiser": "adamw", "learning_rate": 1e-3, "steps": 100}},
        registry,
    )
    everyone = people(100, 0)
    corpus = [
        Participant(example.participant, tuple(example.recordings), {"depressed": bool(label)})
        for example, label in zip(everyone.examples, everyone.labels, strict=True)
    ]
    audit = Audit(make_plan(recipe, registry, corpus), 5, registry, Progress(lambda _: None))
    figures = audit.measure({example.participant: [example] for example in everyone.examples})
    assert 0.43 < figures["honest_shuffled"]["uar"] < 0.57
    assert figures["published_shuffled"]["uar"] > 0.57


@pytest.mark.parametrize("system", ["Baseline", "FastText", "LSA", "LDA", "BERTopic"])
def test_each_system_of_the_paper_runs_on_the_demo_corpus(workspace, monkeypatch, system):
    assert system in {row.configuration for row in TopicGCN(keep="best").paper().figures}
    arm = next(arm for arm in load_study(workspace.registry, "topic-gcn-systems").arms if arm.name == system)
    if system != "Baseline":
        pytest.importorskip("gensim")
    import_corpus(workspace, DEMO / "labels.csv", "demo")
    changes = arm.set | {"folds": 2, "search": None, "model.steps": 20, "model.topic_count": 3, "role": "control"}
    if system == "BERTopic":
        if not importlib.util.find_spec("bertopic"):
            pytest.skip("BERTopic is an extra")
        # Compiling UMAP takes far longer than interpreting it on so few passages. Only a new process reads this.
        monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
        run = wait_for_run(workspace, prepare(workspace, "topic-gcn-paper", "demo", changes).start().first.id)
    else:
        run = run_here(workspace, "topic-gcn-paper", "demo", changes)
    assert (run.status, run.people) == ("finished", 36), run.error
    assert ("topics" in run.measures) == (system not in ("Baseline", "FastText"))
    assert workspace.runs.views(run.id, "d01")[0].views[0]["highlights"]
