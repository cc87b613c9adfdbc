"""What a reply cost, from the price list that is installed with pydantic-ai. Nothing is fetched."""

from genai_prices import calc_price
from pydantic_ai.messages import ModelResponse

from relook.models.remote.endpoint import Endpoint


def cost_of(response: ModelResponse, endpoint: Endpoint) -> float | None:
    """US dollars at list price, or None when that is not known."""
    if endpoint.provider == "ollama":
        return 0.0
    if not response.usage.input_tokens:
        return None
    # The reply names the model that an alias led to; the list may know only one of the two names.
    for model in filter(None, (response.model_name, endpoint.model)):
        try:
            # By address, because a self-hosted model that is called gpt-4o does not cost what OpenAI's does.
            return float(calc_price(response.usage, model, provider_api_url=endpoint.url).total_price)
        except (LookupError, ValueError):
            continue
    return None
