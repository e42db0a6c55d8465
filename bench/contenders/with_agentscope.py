from agentscope import agent, credential, event, message, model, permission, state, tool

from bench.contenders import common

SAVE = "insert into kept values (%s, 0, %s) on conflict (session, no) do update set body = excluded.body"


def start():
    database = common.storage()
    chat = model.OpenAIChatModel(credential.OpenAICredential(api_key="unused", base_url=common.PROVIDER), "scripted")
    toolkit = tool.Toolkit(
        [tool.FunctionTool(function, is_read_only=True) for function in common.tools(awaitable=True)]
    )

    async def turn(session, question, write):
        memory = state.AgentState()
        for (body,) in database.execute("select body from kept where session = %s", [session]):
            memory = state.AgentState.model_validate_json(body)
        memory.permission_context.mode = permission.PermissionMode.BYPASS
        analyst = agent.Agent("analyst", common.INSTRUCTIONS, chat, toolkit, state=memory)
        async for happened in analyst.reply_stream(message.UserMsg("user", question)):
            if isinstance(happened, event.TextBlockDeltaEvent) and happened.delta:
                write(common.token(happened.delta))
        database.execute(SAVE, [session, analyst.state.model_dump_json()])

    return common.blocking(turn)
