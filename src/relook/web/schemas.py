"""What a client can choose, and what the server says of itself. `relook.shapes` has the shapes of results."""

from typing import Literal

from pydantic import BaseModel, Field


class Choice(BaseModel):
    model: str | None = Field(default=None, description="One that the server offers. Its first by default.")
    strategy: str | None = Field(default=None, description="auto, focus, seek, plain or pipeline.")
    kb: str | None = Field(default=None, description="The name of a knowledge base, or none. The first by default.")
    web: bool | None = Field(default=None, description="False keeps a server that was started with --web off the web.")


class Columns(BaseModel):
    preset: str = Field(default="", description="Ready-made columns: invoice.")
    fields: str = Field(default="", max_length=10_000, description='Or your own: "Tenant, Rent:amount, Ends:date".')


class OfferedModel(BaseModel):
    name: str
    sends_to: str | None = Field(description="The host that gets the picture; null if it stays on this machine.")
    strategies: list[str] = Field(description="Those that it can run on this server.")


class Offered(BaseModel):
    models: list[OfferedModel]
    strategy: str
    strategies: list[str]
    knowledge_bases: list[str]
    web: list[str]
    fallback: OfferedModel | None


class Health(BaseModel):
    status: Literal["ok"] = "ok"
    version: str
    jobs: int = Field(description="Running or waiting.")
    capacity: int


class Failure(BaseModel):
    message: str
    type: str


class Error(BaseModel):
    error: Failure
