import json

import pytest

from accounts.errors import UserError
from catalog.files.prompts import Prompt, read_prompts


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return read_prompts(tmp_path / name, **options)

    return read


def test_other_columns_become_tags(read):
    text = 'Task,Prompt,type,rubric,first_frame,Scene\n007,"A dog, wet",KFT,"One\nTwo",f/7.png,park\n'
    assert read("p.csv", text) == [
        Prompt("007", "A dog, wet", "kft", "One\nTwo", "f/7.png", "", {"Scene": "park"})
    ]


def test_a_plain_list_keeps_commas_quotes_and_repeats(read):
    lines = ['"Stop", a sign says', "a cat; a dog, text", "a cat; a dog, text"]
    assert read("p.txt", "\r\n".join(lines) + "\r\n\r\n") == [Prompt("", line) for line in lines]


def test_a_table_saved_as_txt_is_still_a_table(read):
    assert read("p.txt", "task\tprompt\n1\ta cat\n") == [Prompt("1", "a cat")]


def test_a_single_column_keeps_its_commas(read):
    assert read("p.csv", 'prompt\na cat, asleep\n"a dog, wet"\n') == [
        Prompt("", "a cat, asleep"),
        Prompt("", "a dog, wet"),
    ]


def test_vbench(read):
    entries = [{"prompt_en": "a cat", "dimension": ["color", "scene"]}]
    assert read("full_info.json", entries) == [Prompt("", "a cat", tags={"dimension": "color, scene"})]


def test_movie_gen_bench(read):
    [prompt] = read("bench.csv", "prompt,concept,motion_level\nA cat.,animal,low\n")
    assert prompt == Prompt("", "A cat.", tags={"concept": "animal", "motion_level": "low"})


def test_ravens_task_files(read, tmp_path):
    task = {
        "task_id": "F1",
        "task_type": "flt",
        "prompt": "A door opens",
        "rubric": "It swings",
        "reasoning": False,
    }
    task |= {"references": {"first": "a.png", "last": "b.png"}, "snapshot_sdk": {"S": 1, "D": 0, "K": 1}}
    tags = {"reasoning": "false", "S": "1", "D": "0", "K": "1"}
    expected = [Prompt("F1", "A door opens", "flt", "It swings", "a.png", "b.png", tags)]
    assert read("F1.json", task) == read_prompts(tmp_path) == read("all.json", {"tasks": [task]}) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task,prompt\nt1,a\nT1,b\n", r"row 3: the task 'T1' is given differently in .*row 2"),
        ("task,prompt\nt1,\n", "row 2: prompt is empty"),
        ("task,prompt,type\nt1,a,indoor\n", "row 2: the type 'indoor'"),
        ("task,words\nt1,a\n", "no column for prompt"),
    ],
)
def test_errors(read, text, message):
    with pytest.raises(UserError, match=message):
        read("p.csv", text)
