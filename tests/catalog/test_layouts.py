import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from accounts.errors import UserError
from catalog.files.layouts.matching import Held, match_files
from catalog.files.layouts.terms import Choices, Question
from catalog.files.names import name_key
from catalog.files.prompts import Prompt

TEXTS = ["A red fox runs.", "Close-up of well-lit façades", "alley"]
LIST = [Prompt("", text) for text in TEXTS]
TABLE = [Prompt(name, text) for name, text in zip(["fox", "shot-1", "007"], TEXTS, strict=True)]
NUMBERED = [Prompt(str(number), text) for number, text in enumerate(TEXTS, 1)]
FOX, FACADES, ALLEY = TEXTS


def placed(paths, prompts=(), existing=(), **choices):
    found = match_files(list(paths), prompts, Choices(**choices), Held(existing, {}, {}))
    texts = {prompt.task: prompt.prompt for prompt in (*existing, *found.prompts)}
    matches = {path: (m.model, texts.get(m.task, m.task), m.sample) for path, m in found.matches.items()}
    return matches | dict.fromkeys(found.unmatched)


LAYOUTS = {
    "plain": (
        TABLE,
        {"a/fox.mp4": ("a", FOX, 0), "b/Shot-1.MP4": ("b", FACADES, 0), "b/007.gif": ("b", ALLEY, 0)},
    ),
    "strays": (
        TABLE,
        {"a/fox.mp4": ("a", FOX, 0), "a/fox.gif": None, "a/wolf.mp4": None, "teaser.mp4": None},
    ),
    "samples": (
        TABLE,
        {
            "a/fox_0.mp4": ("a", FOX, 0),
            "a/shot-1-2.mp4": ("a", FACADES, 2),
            "a/007_seed42.mp4": ("a", ALLEY, 42),
        },
    ),
    "sample files": (
        TABLE,
        {"a/fox/0.mp4": ("a", FOX, 0), "a/fox/7.mp4": ("a", FOX, 7), "b/fox/1.mp4": ("b", FOX, 1)},
    ),
    "one model's sample files": (TABLE, {"a/fox/0.mp4": ("a", FOX, 0), "a/007/1.mp4": ("a", ALLEY, 1)}),
    "sample folders": (TABLE, {"a/seed1/fox.mp4": ("a", FOX, 1), "a/seed2/fox.mp4": ("a", FOX, 2)}),
    "task first": (
        TABLE,
        {
            "fox/gen-2.mp4": ("gen-2", FOX, 0),
            "fox/gen-3.mp4": ("gen-3", FOX, 0),
            "007/x.mp4": ("x", ALLEY, 0),
        },
    ),
    "task first, sampled": (TABLE, {"fox/a-0.mp4": ("a", FOX, 0), "fox/a-1.mp4": ("a", FOX, 1)}),
    "wrapped": (
        TABLE,
        {"all/clips/a/fox.mp4": ("a", FOX, 0), "all/clips/b/fox.mp4": ("b", FOX, 0), "all/demo.gif": None},
    ),
    "by type": (
        TABLE,
        {"t2v/a/fox.mp4": ("a", FOX, 0), "kft/a/007.mp4": ("a", ALLEY, 0), "t2v/b/fox.mp4": ("b", FOX, 0)},
    ),
    "two spellings": (TABLE, {"Wan 2/fox.mp4": ("Wan 2", FOX, 0), "wan2/007.mp4": ("Wan 2", ALLEY, 0)}),
    "vbench": (
        [*LIST, LIST[0]],
        {
            f"a/{FOX}-0.mp4": ("a", FOX, 0),
            f"a/{FOX}-4.mp4": ("a", FOX, 4),
            unicodedata.normalize("NFD", f"b/{FACADES}-1.gif"): ("b", FACADES, 1),
            "b/a prompt from elsewhere-0.mp4": None,
        },
    ),
    "vbench, one model": (
        LIST,
        {f"a/human_action/{FOX}-0.mp4": ("a", FOX, 0), "a/scene/alley-1.mp4": ("a", ALLEY, 1)},
    ),
    "vbench, no prompts": (
        (),
        {f"a/color/{FACADES}-0.mp4": ("a", FACADES, 0), "b/scene/alley-1.mp4": ("b", ALLEY, 1)},
    ),
    "vbench 2": ([Prompt("", "long " * 50)], {f"a/{'long ' * 36}-2.mp4": ("a", "long " * 50, 2)}),
    "evalcrafter": (
        LIST,
        {"a/0000.mp4": ("a", FOX, 0), "a/0002.mp4": ("a", ALLEY, 0), "b/0001.mp4": ("b", FACADES, 0)},
    ),
    "a base for each model": (
        LIST,
        {"a/0000.mp4": ("a", FOX, 0), "b/0001.mp4": ("b", FOX, 0), "b/0003.mp4": ("b", ALLEY, 0)},
    ),
    "numbered samples": (LIST, {"a/0000-0.mp4": ("a", FOX, 0), "a/0000-1.mp4": ("a", FOX, 1)}),
    "a prompt listed twice": ([*LIST, LIST[0]], {"a/0000.mp4": ("a", FOX, 0), "a/0003.mp4": ("a", FOX, 1)}),
    "videogen-eval": (
        [Prompt("00163", FOX), Prompt("164", ALLEY)],
        {"CogVideoX/t2v/Cog5B_00163.mp4": ("CogVideoX", FOX, 0), "k/i2v/kling1.5_00164.mp4": ("k", ALLEY, 0)},
    ),
    "videogen-eval, no prompts": (
        (),
        {"Cog/t2v/Cog5B_00163.mp4": ("Cog", "00163", 0), "k/t2v/k_00163.mp4": ("k", "00163", 0)},
    ),
    "no prompts": ((), {"a/task-1.mp4": ("a", "task-1", 0), "a/task-2.mp4": ("a", "task-2", 0)}),
    "no prompts, names with numbers": (
        (),
        {
            **{f"sora/{name}.mp4": ("sora", name, 0) for name in ("cat001", "cat002", "dog001")},
            **{f"veo/{name}.mp4": ("veo", name, 0) for name in ("cat001", "dog001", "dog002")},
        },
    ),
    "one model, two levels of groups": (TABLE, {"a/t2v/color/fox.mp4": ("a", FOX, 0)}),
    "no prompts, task first": (
        (),
        {"fox/sora.mp4": ("sora", "fox", 0), "fox/kling.mp4": ("kling", "fox", 0)},
    ),
    "no prompts, categories": (
        (),
        {
            "a/numeracy/0001.mp4": ("a", "numeracy/0001", 0),
            "a/interaction/0001.mp4": ("a", "interaction/0001", 0),
        },
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_is_read_with_no_options(name):
    prompts, expected = LAYOUTS[name]
    assert placed(expected, prompts) == expected


@pytest.mark.parametrize(
    ("paths", "prompts", "answer", "first"),
    [
        (["a/0001.mp4", "a/0002.mp4"], LIST, {"index_base": "0"}, ("a", FACADES, 0)),
        (["a/0001.mp4", "a/0002.mp4"], LIST, {"index_base": "1"}, ("a", FOX, 0)),
        (["a/0001.mp4", "a/0000.mp4", "a/0003.mp4"], LIST, {"index_base": "1"}, ("a", FOX, 0)),
        (["a/0001.mp4", "a/0000.mp4", "a/0002.mp4"], NUMBERED, {"index_base": "0"}, ("a", FACADES, 0)),
        (["a/0000.mp4", "a/0001.mp4"], TABLE, {"index_base": "0"}, ("a", FOX, 0)),
        (["cat/dog.mp4", "cat/owl.mp4"], (), {"layout": "task/model"}, ("dog", "cat", 0)),
        (["m/x/fox.mp4", "m/y/007.mp4"], TABLE, {"layout": "model/group/task"}, ("m", FOX, 0)),
        (["m/x/fox.mp4", "m/y/007.mp4"], TABLE, {"layout": "model/task"}, ("x", FOX, 0)),
        (["t2v/cat/dog.mp4", "kft/owl/dog.mp4"], (), {"layout": "task/model"}, ("dog", "cat", 0)),
        (["sora/a/1.mp4", "sora/a/0.mp4", "veo/b/0.mp4"], (), {"samples": "yes"}, ("sora", "a", 1)),
        (["fox.mp4"], TABLE, {"model": "m"}, ("m", FOX, 0)),
        (["sora/cat_1.mp4", "sora/cat_2.mp4", "sora/dog_1.mp4"], (), {"samples": "yes"}, ("sora", "cat", 1)),
    ],
)
def test_what_is_not_certain_is_asked(paths, prompts, answer, first):
    with pytest.raises(Question, match="--" + next(iter(answer)).replace("_", "-")):
        placed(paths, prompts)
    assert placed(paths, prompts, **answer)[paths[0]] == first


def test_a_model_added_later_is_held_to_the_ids_of_the_project():
    assert placed(["b/x_0003.mp4", "b/x_0009.mp4"], existing=NUMBERED)["b/x_0003.mp4"] == ("b", ALLEY, 0)
    with pytest.raises(Question):
        placed(["b/0000.mp4", "b/0001.mp4", "b/0002.mp4"], existing=NUMBERED)


@given(st.integers(0, 1), st.sets(st.integers(0, 5), min_size=1))
def test_a_position_is_matched_rightly_or_not_at_all(base, present):
    prompts = [Prompt("", f"prompt number {position}") for position in range(6)]
    truth = {f"a/{position + base:04}.mp4": ("a", prompts[position].prompt, 0) for position in present}
    if (0 if base == 0 else 5) in present:
        assert placed(truth, prompts) == truth
    else:
        with pytest.raises(Question):
            placed(truth, prompts)


@given(
    st.lists(
        st.lists(
            st.sampled_from(["a", "fox", "t2v", "0001", "2", "seed1", "x_0", " ", "²"]),
            min_size=1,
            max_size=4,
        ),
        min_size=1,
    ),
    st.sampled_from([(), LIST, TABLE]),
)
def test_every_file_is_accounted_for(parts, prompts):
    paths = {"/".join(path) + ".mp4" for path in parts}
    try:
        assert set(placed(paths, prompts)) == paths
    except Question:
        assert set(placed(paths, prompts, model="m", index_base="0", samples="no")) == paths


@given(st.sets(st.text("ab 12-.", min_size=1, max_size=5).map("x{}".format), min_size=1, max_size=12))
@example({"take 1", "take 10", "take 11"})
@example({"shot", "shot-1", "shot 0"})
def test_prompts_that_look_like_each_others_samples_keep_their_own_clips(texts):
    texts = {name_key(text): text for text in sorted(texts)}.values()
    truth = {f"sora/{text}-{sample}.mp4": ("sora", text, sample) for text in texts for sample in (0, 1)}
    assert placed(truth, [Prompt("", text) for text in texts]) == truth


def test_a_pattern_reads_any_other_layout():
    expected = {"run/x/wan_2__shot-1__s3.mp4": ("wan_2", FACADES, 3), "run/other.mp4": None}
    assert placed(expected, TABLE, pattern="**/{model}__{task}__s{sample}.mp4") == expected
    assert placed(["v3 b.gif"], TABLE, pattern="v{index} {model}", index_base="1") == {
        "v3 b.gif": ("b", ALLEY, 0)
    }


@pytest.mark.parametrize("pattern", ["{model}/{name}", "{model}", "{task}", "{model}/*a*a*a*{task}"])
def test_a_wrong_pattern_is_explained(pattern):
    with pytest.raises(UserError, match="pattern"):
        placed(["a/b.mp4"], pattern=pattern)
