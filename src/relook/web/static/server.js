// Calls to the server.

export async function send(method, path, body, options = {}) {
  const isJson = body && !(body instanceof FormData);
  const headers = { ...(isJson && { "Content-Type": "application/json" }), ...options.headers };
  const reply = await fetch(path, { ...options, method, headers, body: isJson ? JSON.stringify(body) : body }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server cannot be reached. Is relook serve still running?");
  });
  if (reply.ok) return reply;
  const said = await reply.json().catch(() => null);
  throw Object.assign(new Error(said?.error?.message ?? `The server answered ${reply.status}.`), { status: reply.status });
}

export async function call(method, path, body, options) {
  const reply = await send(method, path, body, options);
  return reply.status === 204 ? null : reply.json();
}

// Passes each step to onStep, and returns the answer. Aborting the signal cancels the run.
export async function stream(path, body, signal, onStep) {
  const reader = (await send("POST", path, body, { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = ""; ; ) {
    const { value, done } = await reader.read();
    if (done) throw new Error("The server stopped before it answered.");
    const events = (pending + value).split("\n\n");
    pending = events.pop();
    for (const event of events.filter((text) => text.startsWith("event: "))) {
      const name = event.slice("event: ".length, event.indexOf("\n"));
      const data = JSON.parse(event.slice(event.indexOf("\ndata: ") + "\ndata: ".length));
      if (name === "answer") return data;
      if (name === "error") throw new Error(data.error.message);
      onStep(data);
    }
  }
}
