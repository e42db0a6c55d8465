// The least that another frontend needs. It runs as it is in a browser and in Node.js 20:
//   node examples/frontend.mjs SITE TOKEN CASE_ID ["a question"]

export async function connect(site, token) {
  const { urls } = await (await fetch(new URL('/config.json', site))).json();

  async function send(to, method, path, body, signal) {
    const response = await fetch(new URL(path, urls[to] || site), {
      method,
      signal,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw Object.assign(new Error(), await response.json(), { status: response.status });
    return response;
  }
  const sessions = async (method, path, body) =>
    (await send('sessions', method, `/insight/continuous/sessions${path}`, body)).json();

  return {
    start: async (caseId, filters) => (await sessions('POST', '', { caseId, filters })).sessionId,

    // EventSource cannot POST or send a token, so the frames are read from fetch.
    async *run(caseId, sessionId, message, signal) {
      const response = await send('stream', 'POST', '/insight/continuous/stream', { caseId, sessionId, message }, signal);
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let rest = '';
      for (let read; !(read = await reader.read()).done; ) {
        const frames = (rest + read.value).split('\n\n');
        rest = frames.pop();
        for (const frame of frames) {
          const [, event, data] = frame.match(/^event: (\w+)\ndata: (.*)$/) ?? [];
          if (event) yield { event, data: JSON.parse(data) };
        }
      }
    },

    // Closing the connection does not stop a run. This does.
    cancel: (caseId, sessionId) => sessions('POST', `/${sessionId}/cancel`, { caseId }),

    // After a reload or a lost connection: follow the saved text, then read the stored answer.
    async rejoin(caseId, sessionId, onText = () => {}) {
      for (;;) {
        const { status, partial } = await sessions('GET', `/${sessionId}?caseId=${caseId}`);
        if (status !== 'STREAMING') break;
        onText(partial);
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }
      return (await sessions('GET', `/${sessionId}/messages?caseId=${caseId}&limit=1`)).records[0];
    },
  };
}

if (globalThis.process?.argv[1]?.endsWith('frontend.mjs')) {
  const [site, token, caseId, question] = process.argv.slice(2);
  const casewise = await connect(site, token);
  const sessionId = await casewise.start(caseId, { monthVal: 2 });
  for await (const { event, data } of casewise.run(caseId, sessionId)) {
    if (event === 'insight') console.log('summary:', data.summary);
    if (event === 'done' || event === 'error') console.log(`${event}:`, data.status ?? data.message);
  }
  if (question) {
    // Ask, lose the connection at the first words, stop the run, and find what was kept.
    const connection = new AbortController();
    for await (const { event } of casewise.run(caseId, sessionId, question, connection.signal)) {
      if (event === 'token') break;
    }
    connection.abort();
    await casewise.cancel(caseId, sessionId);
    const answer = await casewise.rejoin(caseId, sessionId);
    console.log(`${answer.status}:`, answer.content);
  }
}
