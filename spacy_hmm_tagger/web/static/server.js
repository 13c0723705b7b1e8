// Talks to the server, and notices when it stops, pauses or starts again.

const CHECK_EVERY_MS = 1000;
const PATIENCE_MS = 2000;

/** No answer came. The question is worth asking again. */
export class NoAnswer extends Error {}

let pending = new AbortController();

/** The body of the answer to a POST, as "json" or as a "blob". */
export async function post(path, fields, as = "json") {
  const options = { method: "POST", body: JSON.stringify(fields), signal: pending.signal };
  const lost = () => {
    throw new NoAnswer("The server does not answer.");
  };
  const response = await fetch(path, options).catch(lost);
  if (response.ok) return response[as]().catch(lost);
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? "The model failed on this text. The server's terminal says why.");
}

/** Call `onCheck` for ever, with the models, or with null, and with whether they are new. */
export async function watch(onCheck) {
  let [knownRun, knownModels] = [];
  for (;;) {
    const found = await check().catch(() => null);
    const names = JSON.stringify(found?.models.map((model) => model.name));
    const isRestarted = found && knownRun && found.run !== knownRun;
    if (isRestarted) {
      pending.abort(); // through a tunnel, a question to the old server may hang
      pending = new AbortController();
    }
    onCheck(found?.models, Boolean(isRestarted || (found && names !== knownModels)));
    if (found) [knownRun, knownModels] = [found.run, names];
    await new Promise((resolve) => setTimeout(resolve, CHECK_EVERY_MS));
    while (document.hidden) await nextEvent("visibilitychange");
  }
}

const nextEvent = (name) =>
  new Promise((resolve) => document.addEventListener(name, resolve, { once: true }));

async function check() {
  const response = await fetch("api/models", { signal: AbortSignal.timeout(PATIENCE_MS) });
  const run = response.headers.get("Server-Run");
  return run && { run, models: await response.json() };
}
