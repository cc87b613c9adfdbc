import pytest
from pydantic_ai.messages import ModelResponse
from pydantic_ai.usage import RequestUsage

from relook.models.remote import model as remote
from relook.models.remote.endpoint import PROVIDERS, Endpoint
from relook.models.remote.model import cost_of

from models.stand_ins import question

USAGE = RequestUsage(input_tokens=1000, output_tokens=100)


def own_service(provider: str, model: str) -> Endpoint:
    return Endpoint(provider, model, PROVIDERS[provider].default_url, "key", "KEY", is_official=True)


@pytest.mark.parametrize(
    ("provider", "dollars_a_million_in", "dollars_a_million_out"),
    [("openai", 2.5, 10), ("anthropic", 3, 15), ("google", 1.5, 9)],
)
def test_a_providers_own_service_costs_its_list_price(
    connect, monkeypatch, provider, dollars_a_million_in, dollars_a_million_out
):
    # The reply comes from the stand-in, and is priced as if it came from the provider's address.
    monkeypatch.setattr(remote, "cost_of", lambda reply, at: cost_of(reply, own_service(provider, at.model)))

    cost = connect(provider, official=True).complete(question()).usage.cost

    assert cost == pytest.approx((1000 * dollars_a_million_in + 100 * dollars_a_million_out) / 1e6)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
def test_a_priced_name_on_another_server_has_no_known_cost(connect, provider):
    assert connect(provider).complete(question()).usage.cost is None


def test_ollama_is_free(connect):
    assert connect("ollama").complete(question()).usage.cost == 0


def test_a_model_missing_from_the_price_list_has_no_known_cost():
    assert cost_of(ModelResponse([], usage=USAGE, model_name="brand-new"), own_service("openai", "brand-new")) is None


def test_a_reply_without_token_counts_has_no_known_cost():
    assert cost_of(ModelResponse([], model_name="gpt-4o"), own_service("openai", "gpt-4o")) is None


def test_another_priced_service_is_recognised_by_its_address():
    groq = Endpoint("openai", "llama-3.1-8b-instant", "https://api.groq.com/openai/v1", "key", "KEY", is_official=False)

    assert cost_of(ModelResponse([], usage=USAGE), groq) > 0
