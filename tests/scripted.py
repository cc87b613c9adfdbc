from relook.models import Completion
from relook.trace.usage import Usage


class Scripted:
    """A model that gives set replies and keeps what it was sent. It proves plumbing, never accuracy."""

    name = "scripted"

    def __init__(self, *replies, longest_side=10**6):
        self.replies, self.requests, self.longest_side = list(replies), [], longest_side

    def complete(self, messages):
        self.requests.append(messages)
        reply = self.replies.pop(0)
        return reply if isinstance(reply, Completion) else Completion(reply, Usage(1, 100, 10, 0.001))

    def shrink_factor(self, width, height):
        return min(1, self.longest_side / max(width, height))

    def text(self, request):
        return "\n".join(part for part in self.requests[request][-1].parts if isinstance(part, str))

    def pictures(self, request):
        return [part for part in self.requests[request][-1].parts if not isinstance(part, str)]


def action(code):
    return f"THOUGHT: I will look closer.\nACTION:\n```python\n{code}\n```"
