"""Which values are secrets, and the spellings in which they are masked."""

import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from goldguard.core import markdown
from goldguard.core.credentials import secrets_among, variables_of
from goldguard.core.secrets import Secrets

TOKEN = "made-up-7f3a9c41d2e8"
AWKWARD = "zq7 <k&w>\"v'/\\j_x*é+9"
KEY_LINES = ["bWFkZSB1cCBr+ZXkgZm9/yIGEgdGVzdA0Kb25l", "c2Vjb25k/IGxpbmUg+b2YgaXQ9"]
KEY = "\n".join(["-----BEGIN PRIVATE KEY-----", *KEY_LINES, "-----END PRIVATE KEY-----"])


def masked(text, **variables):
    return Secrets(secrets_among(variables.items())).masked(text)


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("SHOP_TOKEN", TOKEN, TOKEN),
        ("PGPASSWORD", "hunter2", "hunter2"),
        ("db_password", "correcthorse", "correcthorse"),
        ("MYSQL_PWD", "пароль-для-базы", "пароль-для-базы"),
        ("STRIPE_SK", "madeup_abcdefghijklmnop", "madeup_abcdefghijklmnop"),
        ("SECRET_KEY_BASE", "ab12" * 16, "ab12" * 16),
        ("SHOP", TOKEN, TOKEN),
        ("DATABASE_URL", "postgres://ann:tiger%21lily@db/shop", "tiger!lily"),
        ("DATABASE", "ann:tigerlily@tcp(db)/shop", "tigerlily"),
        ("CONNECTION", "Server=db;User Id=ann;Pwd=tigerlily;", "tigerlily"),
        ("SENTRY_DSN", "https://0a1b2c3d4e5f6a7b@errors.example/12", "0a1b2c3d4e5f6a7b"),
        ("ALERTS_URL", "https://chat.example/hooks/T01/x9Kq2LmZ7pW4", "x9Kq2LmZ7pW4"),
        ("ACCOUNT", '{"user": "ann", "client_secret": "tigerlily"}', "tigerlily"),
    ],
)
def test_a_secret_is_masked_under_its_name(name, value, secret):
    assert masked(f"got '{secret}'.", **{name: value}) == f"got '[masked {name}]'."


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PASSWORD", "test"),
        ("POSTGRES_PASSWORD", "postgres"),
        ("API_KEY", "changeme"),
        ("DEBUG", "true"),
        ("SSH_AUTH_SOCK", "/tmp/ssh-x9Kq2LmZ7pW4/agent.12"),
        ("KEYBOARD", "us-international"),
        ("PATH", "/nix/store/0a1b2c3d4e5f6a7b-python/bin:/usr/bin"),
        ("PWD", "/tmp/x9Kq2LmZ7pW4"),
        ("SORT_KEY", "created_at"),
        ("MAX_TOKENS", "100000000"),
        ("GITHUB_SHA", "0a1b2c3d4e" * 4),
        ("EXPECTED", "0a1b2c3d" * 8),
        ("GIT_AUTHOR_EMAIL", "ann.lee1984@example.com"),
        ("AUTH_URL", "https://login.example/oauth2/authorize"),
        ("DATABASE_URL", "postgres://postgres:postgres@localhost:5432/shop"),
    ],
)
def test_an_ordinary_value_is_left_alone(name, value):
    assert masked(f"got {value}", **{name: value}) == f"got {value}"


@pytest.mark.parametrize(
    "spell",
    [
        str,
        repr,
        ascii,
        json.dumps,
        lambda text: json.dumps(json.dumps(text)),
        lambda text: repr(text.encode()),
        html.escape,
        quote,
        quote_plus,
        markdown.plain,
    ],
)
def test_escaping_hides_nothing(spell):
    assert masked(spell(f"a{AWKWARD}b"), PASSWORD=AWKWARD) == spell("aXb").replace("X", "[masked PASSWORD]")


@pytest.mark.parametrize(
    "shown", ["made-up-7f...41d2e8", "made-up-7f3…", "...1d2e8", "7f3a9c41d", "mad...e8", TOKEN]
)
def test_what_is_left_of_a_shortened_secret_is_masked(shown):
    assert masked(f"'' == '{shown}'", SHOP_TOKEN=TOKEN) == "'' == '[masked SHOP_TOKEN]'"


@pytest.mark.parametrize("user", ["a", "an", "ann"])
def test_a_basic_header_does_not_give_the_password_away(user):
    header = base64.b64encode(f"{user}:{TOKEN}".encode()).decode()
    assert header[8:-4] not in masked(f"Basic {header}", SHOP_TOKEN=TOKEN)


@pytest.mark.parametrize("shown", [KEY, repr(KEY), KEY.replace("\n", "\nE   + ")])
def test_no_line_of_a_key_is_shown(shown):
    text = masked(shown, DEPLOY=KEY)
    assert not [line for line in KEY_LINES if line[:8] in text or line[-6:] in text]


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("redis://:tiger@cache:6379/0", "redis://:[masked]@cache:6379/0"),
        ("amqp://ann:p@ss@queue/a@b", "amqp://ann:[masked]@queue/a@b"),
        ("mysql://ann:ti/ger@db", "mysql://ann:[masked]@db"),
        ("'postgres://ann:tig...b/shop'", "'postgres://ann:[masked]...b/shop'"),
        ("jdbc:mysql://db/shop?password=tiger&ssl=1", "jdbc:mysql://db/shop?password=[masked]&ssl=1"),
    ],
)
def test_a_password_in_any_url_is_masked_once(url, shown):
    assert masked(url) == masked(shown) == shown


@pytest.mark.parametrize(
    "text",
    [
        "http://localhost:8080/@ann and http://[::1]:80/a@b and http://localhost:80...",
        'f"postgres://{user}:{password}@{host}" or postgres://ann:${PASSWORD}@db',
        "It was made... up, in tigerlilyish shopfront/app.py",
        "digest 00007f3a9c410000",
    ],
)
def test_text_that_only_resembles_a_secret_stays(text):
    variables = {
        "A_TOKEN": TOKEN,
        "B_PASSWORD": "tigerlily",
        "DB_PASSWORD": "shopfront",
        "DB_USER": "shopfront",
    }
    assert masked(text, **variables) == text


def test_env_files_are_read_wherever_the_project_keeps_them(tmp_path):
    files = {
        ".git/HEAD": "",
        ".env": "A_TOKEN=above-the-project",
        "shop/.env": "\ufeffexport B_TOKEN='with a mark'\r\nnot a line\r\nB_TOKEN=replaced-later # why\r\n",
        "shop/apps/web/.env.production.local": 'C_TOKEN="two\nlines"',
        "shop/.env.example": "D_TOKEN=only-an-example\nF_TOKEN=k3j4h5g6f7d8s9",
        "shop/.env.local": "D_TOKEN=only-an-example\nF_TOKEN=k3j4h5g6f7d8s9",
        "shop/node_modules/x/.env": "E_TOKEN=of-a-package",
        "shop/storefront/.env.local": "DB_PASSWORD=storefront",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    found = secrets_among(variables_of(tmp_path / "shop"))
    assert set(found) == {
        "above-the-project",
        "with a mark",
        "replaced-later",
        "two\nlines",
        "k3j4h5g6f7d8s9",
    }
