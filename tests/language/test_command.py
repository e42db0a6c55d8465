"""The command's help and messages, by the locale or `--language`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from casewise.local.cli import app
from tests.support.client import as_csv, record

CASEWISE = Path(sys.executable).with_name("casewise")


def casewise(*arguments, locale="C.UTF-8"):
    environment = os.environ | {"LC_ALL": "", "LC_MESSAGES": "", "LANG": locale, "COLUMNS": "200"}
    done = subprocess.run([CASEWISE, *arguments], env=environment, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("arguments", "locale", "said"),
    [
        (["--help"], "zh_CN.UTF-8", "导入文件、进行分析并输出报告。"),
        (["--language", "zh", "backup", "--help"], "C.UTF-8", "要写入的 zip 文件。"),
        (["analyse", "--language=en", "--help"], "zh_CN.UTF-8", "Name a column."),
        (["analyse", "absent.csv"], "zh_CN.UTF-8", "absent.csv 不存在。"),
        (["analyse", __file__, "--year", "7"], "zh_CN.UTF-8", "year：不能小于 1970"),
    ],
    ids=range(5),
)
def test_the_option_decides_and_else_the_locale(arguments, locale, said):
    assert said in casewise(*arguments, locale=locale)


def test_every_command_and_option_has_help():
    group = get_command(app)

    for command in (group, *group.commands.values()):
        assert command.help
        assert all(parameter.help for parameter in command.params), command.name


def test_a_receipt_is_printed_in_the_locale_and_an_english_report_holds_no_chinese(tmp_path):
    rows = [record("13800000001", "", f"2024-{month:02}-1{day} 10:00:00") for month in range(1, 9) for day in range(8)]
    (path := tmp_path / "calls.csv").write_bytes(as_csv([*rows, ["合计", "64"]]))

    chinese, english = casewise("analyse", path, locale="zh_CN.UTF-8"), casewise("analyse", path, "--language", "en")

    assert "读取 64 行 = 存入 64" in chinese
    assert "已跳过 1 行合计或表尾。" in chinese
    assert "Unknown number" in english
    assert "未知" not in english
