"""How a file of options is read."""

from golden_guard.native.without import kconfig


def test_a_byte_order_mark_and_comments_are_no_part_of_an_option(tmp_path):
    text = 'CONFIG_N=2 # two\nCONFIG_ON=y# on\nCONFIG_OFF=n # off\nCONFIG_S="#1"\n'
    (path := tmp_path / "prj.conf").write_text(text, encoding="utf-8-sig")
    assert list(kconfig.Options(path, []).directives(()))[1::3] == [
        "#define CONFIG_N 2",
        "#define CONFIG_ON 1",
        "#undef CONFIG_OFF",
        '#define CONFIG_S "#1"',
    ]
