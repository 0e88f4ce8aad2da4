"""Rosters of common names in many languages, saved in each language's older encodings."""

import random

import pytest

from manasci import InputError
from manasci.records import read_json, read_table

WESTERN = {
    "French": "Hélène François Benoît Noël Thérèse Jérôme Anaïs Lefèvre Gaëlle Côté Lebœuf Éloïse "
    "Geneviève Müller Chloé Bruyère Loïc Lemaître Séverine Prud’homme D’Aubigné Lévêque Brûlé",
    "German": "Jürgen Müller Schröder Weiß Günther Jörg Björn Köhler Bäcker Özil Größe Käthe Süß",
    "Spanish": "José María Núñez Muñoz García López Ramón Álvarez Peña Íñigo Jesús Argüelles "
    "Raúl Débora Peiró",
    "Portuguese": "João Conceição Gonçalves Simões Inês Araújo Antônio Magalhães Luís Sebastião",
    "Italian": "Niccolò Nicolò D’Angelo Cantù Mosè Forlì Calà Dell’Acqua Giosuè Totò Sant’Anna",
    "Nordic": "Søren Bjørn Åsa Jørgensen Sæther Håkon Løkke Øystein Kjær Mäkelä Jääskeläinen Bøe",
    "Icelandic": "Þórður Guðrún Sigurður Ólafsdóttir Björk Davíð Ævar Hafþór Sigríður Jónsson",
    "Estonian": "Mägi Jõgi Kõiv Pärn Rüütel Sääsk Käsper",
    "Dutch and Irish": "Zoë Daniël Michaël Seán Ó Súilleabháin Siobhán O’Brien Pádraig Niamh",
}
OTHER = {
    "Polish": (
        "cp1250 iso8859_2 mac_latin2 cp852",
        "Łukasz Wałęsa Michał Kamiński Wiśniewski Dąbrowski Woźniak Zając Jędrzej Żaneta Wójcik",
    ),
    "Czech": (
        "cp1250 iso8859_2 mac_latin2 cp852",
        "Jiří Dvořák Černý Němec Kučera Růžička Novák Šťastný Ondřej Zdeněk Vaňková Tomáš Kovář",
    ),
    "Hungarian": ("cp1250 iso8859_2", "Erdős Pál Szűcs Gergő Kovács Tóth Győző Lőrinc Enikő Fűzi"),
    "Croatian": ("cp1250 iso8859_2", "Petrović Kovačić Đurđa Babić Željko Šimić Anđela Čačić"),
    "Romanian": ("cp1250 iso8859_2", "Ştefan Mureşan Bălan Ionuţ Cătălin Mădălina Ţiriac Niţă"),
    "Turkish": ("cp1254", "Yılmaz Şahin Doğan Ayşe Çelik Öztürk Aydın İbrahim Barış Oğuz Gökçe"),
    "Baltic": ("cp1257", "Bērziņš Kalniņš Šarūnas Jonaitė Žukauskienė Kęstutis Pēteris Ozoliņa"),
    "Russian": (
        "cp1251 koi8_r cp866 mac_cyrillic",
        "Иван Петров Ольга Смирнова Юлия Ян Ким Лев Фёдор Наталья Кузнецов",
    ),
    "Greek": ("cp1253", "Γιώργος Παπαδόπουλος Μαρία Ελένη Νίκος Ζωή"),
    "Hebrew": ("cp1255", "דוד כהן שרה לוי משה רחל"),
    "Arabic": ("cp1256", "محمد أحمد فاطمة علي حسن مريم"),
    "Thai": ("cp874", "สมชาย สุดา ประเสริฐ มาลี"),
    "Japanese": ("cp932 euc_jp", "佐藤 鈴木 高橋 田中 太郎 さくら ケン 林 渡辺 陽菜"),
    "Chinese": ("gb18030", "王伟 李娜 张敏 刘洋 陈静 杨丽 赵磊 黄秀英"),
    "Taiwanese": ("cp950", "陳怡君 林志豪 黃淑芬 張家豪 許雅婷 吳俊傑"),
    "Korean": ("cp949", "김민준 이서연 박지훈 최수빈 정우진 강하은"),
}
OTHER |= {
    f"{language} on a Mac": (
        "mac_roman cp850",
        WESTERN[language].replace("’", "'").replace("œ", "oe"),
    )
    for language in ("French", "German", "Spanish", "Portuguese", "Nordic")
}


@pytest.fixture
def read(tmp_path):
    def read(names, saved_as, **options):
        path = tmp_path / "roster.csv"
        path.write_bytes("\n".join(["name", *names, ""]).encode(saved_as))
        return read_table(path, expect=["name"], **options).text("name").tolist()

    return read


def rosters(names, size, count):
    rng = random.Random(0)
    return [[" ".join(rng.sample(names.split(), 2)) for _ in range(size)] for _ in range(count)]


@pytest.mark.parametrize("language", WESTERN)
def test_western_rosters_are_read(read, language):
    for roster in [*rosters(WESTERN[language], 1, 15), WESTERN[language].split()]:
        assert read(roster, "cp1252") == roster


@pytest.mark.parametrize(
    "text",
    [
        *("£5", "£m", "20 °C", "12 m²", "3 m³", "Nº 4", "Mª José", "5 µg", "€20", "½", "3×4"),
        *("Acme®", "“Zoë’s”", "¿Qué?", "«déjà vu»", "„Größe“", "well… no", "A – B", "it’s"),
        *("close—very close", "Æther", "Lim-Dûl’s Vault", "Jötun", "JOSÉ MUÑOZ", "McÉvoy"),
        *("Prud’homme", "Tânia", "Châtelain", "coûts", "Ludwig\xa0van Berg", "Anna\xa0Berg"),
    ],
)
def test_western_signs_are_read(read, text):
    assert read([text], "cp1252") == [text]


@pytest.mark.parametrize("language", OTHER)
def test_other_rosters_are_read_rightly_or_refused(read, language):
    encodings, names = OTHER[language]
    for encoding in encodings.split():
        for roster in rosters(names, 2, 10):
            try:
                assert read(roster, encoding) == roster
            except InputError as error:
                assert "--encoding" in str(error)
            assert read(roster, encoding, encoding=encoding) == roster


@pytest.mark.parametrize("language", OTHER)
def test_a_refusal_names_the_right_encoding(read, language):
    encodings, names = OTHER[language]
    with pytest.raises(InputError, match=f"As {encodings.split()[0]} "):
        read(names.split(), encodings.split()[0])


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [
        *((name, "cp1257") for name in ("Jānis", "Kārlis", "Artūrs", "Rūta", "Elīna", "Kęstutis")),
        *((name, "cp850") for name in ("Seán", "Pádraig", "Simões", "Weiß")),
        *((name, "cp932") for name in ("田中", "鈴木", "林")),
        *((name, "mac_latin2") for name in ("Němec", "Věra", "Matěj")),
    ],
)
def test_one_accented_name_in_three_is_not_garbled(read, name, saved_as):
    with pytest.raises(InputError, match="--encoding"):
        read(["Anna Berg", f"{name} Ozols", "Peter Silva"], saved_as)


def test_a_refusal_shows_the_names(read):
    with pytest.raises(InputError, match=r"Łukasz Wałęsa.*--encoding cp1250\.$"):
        read(["Łukasz Wałęsa", "Antonín Dvořák", "Erdős Pál"], "cp1250")


def test_one_foreign_name_far_down_a_file(read):
    with pytest.raises(InputError, match="cp1250"):
        read(["Tomáš Novák"] * 20_000 + ["Jiří"], "cp1250")


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_outranks_a_named_encoding(read, saved_as):
    assert read(["Łukasz"], saved_as, encoding="Windows-1250") == ["Łukasz"]


def test_japanese_with_escape_codes(read):
    assert read(["佐藤 太郎"], "iso2022_jp") == ["佐藤 太郎"]


@pytest.mark.parametrize(
    ("named", "cause"),
    [("klingon", "not an encoding"), ("zlib", "not an encoding"), ("utf-8", "is not in the")],
)
def test_a_wrong_name(read, named, cause):
    with pytest.raises(InputError, match=cause):
        read(["Łukasz"], "cp1250", encoding=named)


def test_json_is_not_garbled_either(tmp_path):
    (tmp_path / "s.json").write_bytes('{"rival": ["Огонь"]}'.encode("cp1251"))
    with pytest.raises(InputError, match=r"cp1251.*Save it again as UTF-8\.$"):
        read_json(tmp_path / "s.json")
