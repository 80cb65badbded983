import pytest

from judging.providers import NoProbabilities, Stop
from judging.providers.wire.common import first_word
from tests.providers.helpers import ask, pair
from tests.support.lmm_servers import Answer

ASKED = pair(probabilities=True)


@pytest.mark.parametrize(
    ("provider", "model"), [("openai", "gpt-5.6"), ("openai", "open-model"), ("gemini", "gemini-2.5-flash")]
)
def test_first_token_probabilities_come_when_asked_for(server, provider, model):
    server.decide = lambda call: Answer("Yes", {"Yes": 0.6, " yes": 0.1, "No": 0.3})
    endpoint = server.endpoint(provider, model)
    assert ask(endpoint, ASKED).probabilities == pytest.approx({"Yes": 0.6, " yes": 0.1, "No": 0.3})
    assert ask(endpoint).probabilities is None


@pytest.mark.parametrize(
    ("provider", "model"), [("openai", "gpt-5"), ("anthropic", None), ("gemini", "gemini-3.5-flash")]
)
def test_a_model_without_them_is_found_out_at_no_cost(server, provider, model):
    with pytest.raises(NoProbabilities) as caught:
        ask(server.endpoint(provider, model), ASKED)
    assert not caught.value.billed
    assert not server.calls


def test_a_server_that_leaves_them_out_is_found_out_and_its_cost_kept(server):
    server.inject("no_probabilities")
    with pytest.raises(NoProbabilities) as caught:
        ask(server.endpoint(), ASKED)
    assert caught.value.reply.cost > 0


def test_a_refusal_does_not_condemn_the_server(server):
    server.inject("refusal")
    reply = ask(server.endpoint(), ASKED)
    assert (reply.stop, reply.probabilities) == (Stop.REFUSAL, None)


def test_markup_before_the_answer_is_passed_over():
    assert first_word([("**", [("**", 0.0)]), ("No", [("No", 0.0)])]) == {"No": 1.0}
