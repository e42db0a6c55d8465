from pydantic_ai import Agent, messages
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from bench.contenders import common


def _text(event):
    if isinstance(event, messages.PartDeltaEvent):
        return isinstance(event.delta, messages.TextPartDelta) and event.delta.content_delta
    return (
        isinstance(event, messages.PartStartEvent) and isinstance(event.part, messages.TextPart) and event.part.content
    )


def start():
    database = common.storage()
    model = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=common.PROVIDER))
    agent = Agent(model, name="analyst", instructions=common.INSTRUCTIONS, tools=common.tools(awaitable=True))

    async def turn(session, question, write):
        earlier = []
        for (body,) in database.execute("select body from kept where session = %s order by no", [session]):
            earlier += messages.ModelMessagesTypeAdapter.validate_json(body)
        # Walking the graph is its streaming interface with the least overhead.
        async with agent.iter(question, message_history=earlier) as run:
            async for node in run:
                if not Agent.is_model_request_node(node):
                    continue
                async with node.stream(run.ctx) as events:
                    async for event in events:
                        if text := _text(event):
                            write(common.token(text))
        body = run.result.new_messages_json().decode()
        database.execute("insert into kept (session, body) values (%s, %s)", [session, body])

    return common.blocking(turn)
