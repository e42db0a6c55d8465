import random

import pytest

from casewise.imports.formats.decoding import SAMPLE, encoding_of, opened

ROW = "13800001111,{},2024-01-02 09:05:07,83\r\n"
ENGLISH = "number,other name,datetime,duration\r\n"
CHINESE = ["gb18030", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
TEXTS = {
    "one row": ("对方号码,对方姓名,通话时间,时长\r\n" + ROW.format("王伟"), CHINESE),
    "one person": ("姓名,电话\n李娜,13800001111\n", CHINESE),
    "a short note": ("张三在场", ["gb18030", "utf-8", "utf-16"]),
    "a rare name": ("姓名,电话\n刘䶮,13800001111\n陈喆,13900002222\n", CHINESE),
    "English titles": (ENGLISH + ROW.format("张伟"), CHINESE),
    "a late name": (ENGLISH + ROW.format("") * 9000 + ROW.format("张建国"), CHINESE),
    "only ASCII": (ENGLISH + ROW.format("Ann") * 9000, CHINESE),
    "traditional": ("對方號碼,對方姓名,通話時間,時長\r\n" + ROW.format("陳大文"), ["big5", *CHINESE]),
    "a few accents": (ENGLISH + ROW.format("Soë Sôné-Taçbügä") * 2, ["utf-8", "cp1252"]),
}


def read(content, folder, region="CN"):
    path = folder / "file"
    path.write_bytes(content)
    with opened(path, encoding_of(path, region)) as file:
        return file.read()


@pytest.mark.parametrize(("name", "encoding"), [(name, one) for name, (_, some) in TEXTS.items() for one in some])
def test_text_is_read_as_it_was_written(name, encoding, tmp_path):
    text = TEXTS[name][0]
    assert read(text.encode(encoding), tmp_path, "HK" if encoding == "big5" else "CN") == text


@pytest.mark.parametrize(
    ("region", "encoding", "names"),
    [
        ("CN", "gb18030", "王伟 李娜 张敏 刘洋 陈静 杨磊 赵军 周艳 吴涛 孙丽娟 欧阳杰"),
        ("DE", "cp1252", "José Jürgen François Søren Zoë Peña Gonçalves Jäger Renée João Ibáñez"),
        ("TW", "big5", "陳志明 林淑芬 黃美玲 張家豪 李俊傑 吳雅婷"),
    ],
)
def test_a_few_names_under_english_titles_are_read_as_the_region_writes_them(region, encoding, names, tmp_path):
    rng = random.Random(1)
    for _ in range(40):
        text = ENGLISH + "".join(map(ROW.format, rng.sample(names.split(), rng.randint(1, 3))))
        assert read(text.encode(encoding), tmp_path, region) == text


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8"])
@pytest.mark.parametrize("shift", range(4))
def test_a_sample_may_end_inside_a_character(encoding, shift, tmp_path):
    text = "x" * shift + "张三与李四见面。" * (SAMPLE // 8)
    assert read(text.encode(encoding), tmp_path) == text
