"""Other tools' files are read as they are."""

import io
import json
import shutil

import pytest

from accounts.errors import UserError
from catalog.files.votes import load_votes, read_votes, to_comparisons


def rows(content, *columns):
    text = content if isinstance(content, str) else json.dumps(content)
    return read_votes(io.BytesIO(text.encode())).select("model_a", "model_b", "winner", *columns).rows()


def write_raven(path, **answers):
    triple = {"generated_video_a": {"model": "x"}, "generated_video_b": {"model": "y"}, **answers}
    path.write_text(json.dumps({"pairwise_comparison_triples": [triple]}))


def test_ravens_reversed_verdict_is_about_the_second_video(tmp_path):
    write_raven(tmp_path / "t1_pairwise_triples.json", j_evaluation="Better", j_reversed_evaluation="更差")
    write_raven(
        tmp_path / "t2_pairwise_triples.json",
        j_evaluation={"output_text": "Comparable"},
        j_reversed_evaluation={"error": "timeout"},
    )
    file = load_votes(tmp_path)
    assert file.both_orders
    assert file.frame.select("task", "model_a", "model_b", "winner", "rater").rows() == [
        ("t1", "x", "y", "model_a", "j"),
        ("t1", "y", "x", "model_b", "j"),
        ("t2", "x", "y", "tie", "j"),
        ("t2", "y", "x", "unanswered", "j"),
    ]
    assert read_votes(tmp_path / "t1_pairwise_triples.json").equals(file.frame.head(2))
    assert read_votes(shutil.make_archive(tmp_path.with_suffix(".out"), "zip", tmp_path)).equals(file.frame)


def test_an_unknown_raven_verdict_names_its_file_and_pair(tmp_path):
    write_raven(tmp_path / "t1_pairwise_triples.json", j_evaluation="Unsure")
    with pytest.raises(UserError, match=r"t1_pairwise_triples\.json, pair 1: the winner 'Unsure'"):
        read_votes(tmp_path)


def test_chatbot_arena():
    battle = {"question_id": 1, "model_a": "x", "model_b": "y", "winner": "tie (bothbad)", "judge": "user_1"}
    battle["conversation_a"] = [{"role": "user", "content": "cut \ud83d"}]
    assert rows([battle], "task", "rater") == [("x", "y", "both_bad", "1", "user_1")]


def test_chatbot_arena_with_one_column_per_outcome():
    header = "id,model_a,model_b,winner_model_a,winner_model_b,winner_tie\n"
    assert rows(header + "1,x,y,0,1,0\n2,x,y,0,0,1\n") == [("x", "y", "model_b"), ("x", "y", "tie")]
    with pytest.raises(UserError, match="row 2: the winner 'model_a and tie'"):
        rows(header + "1,x,y,1,0,1\n")


def test_genai_arena():
    labels = ("leftvote", "rightvote", "tievote", "bothbad_vote")
    records = [{"prompt": "a dog", "left_model": "x", "right_model": "y", "vote_type": v} for v in labels]
    assert rows(records, "task") == [
        ("x", "y", w, "a dog") for w in ("model_a", "model_b", "tie", "both_bad")
    ]


def annotation(who, selected=None):
    result = [{"from_name": "pw", "type": "pairwise", "value": {"selected": selected}}] if selected else []
    return {"completed_by": who, "was_cancelled": not selected, "result": result}


def test_label_studio_json():
    data = {"model_a": "x", "model_b": "y"}
    answers = [annotation(1, "left"), annotation({"id": 2, "email": "e@example.org"}, "right"), annotation(3)]
    assert rows([{"data": data, "annotations": answers}, {"data": data, "annotations": []}], "rater") == [
        ("x", "y", "model_a", "1"),
        ("x", "y", "model_b", "e@example.org"),
        ("x", "y", "unanswered", "3"),
    ]


def test_label_studio_with_only_video_addresses():
    data = {"left": "/data/local-files/?d=out/Gen%203/t1.mp4", "right": "/data/local-files/?d=out/y/t1.mp4"}
    tasks = [{"data": data, "annotations": [annotation(1, "right")]}]
    assert rows(tasks, "task") == [("Gen 3", "y", "model_b", "t1")]
    data.update(left="/data/upload/1/ab-x.mp4", right="/data/upload/1/cd-y.mp4")
    with pytest.raises(UserError, match="not one task in two models' folders"):
        rows(tasks)


def test_label_studio_csv():
    text = (
        'annotation_id,annotator,model_a,model_b,pw\n5,1,x,y,"[{""selected"":""right""}]"\n,,x,z,\n6,2,x,y,\n'
    )
    assert rows(text, "rater") == [("x", "y", "model_b", "1"), ("x", "y", "unanswered", "2")]


def test_llmfao_takes_names_and_not_ids(public_data):
    votes = to_comparisons(read_votes(public_data / "llmfao/crowd-comparisons.csv"))
    assert (len(votes), len(votes.raters), len(votes.models), len(votes.tasks)) == (8931, 124, 59, 13)
    assert "Weaver 12k" in votes.models


def test_uve_bench_gives_its_published_counts(public_data):
    votes = to_comparisons(read_votes(public_data / "uve-bench/annotations.json"))
    assert (len(votes), len(votes.clips), len(votes.aspects)) == (4042, 1230, 15)
    assert "mochi" in votes.models


def test_uve_clips_under_two_prompts_are_two_questions():
    record = {
        "video_a": "x/x_07.mp4",
        "video_b": "y/y_07.mp4",
        "preference": "same good",
        "subaspects": ["a"],
    }
    first, second = rows({prompt: record | {"prompt": prompt} for prompt in ("runs", "walks")}, "task")
    assert first[:3] == second[:3] == ("x", "y", "both_good")
    assert first[3] != second[3]
