"""SCPI's syntax: headers as manuals print them, and parameters."""

import math
import re
from collections.abc import Callable

Value = float | str
Parser = Callable[[str], Value]


class ScpiError(Exception):
    """An entry for the error queue."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(f'{code:+d},"{text}"')
        self.code = code


def header_pattern(header: str) -> re.Pattern[str]:
    """`[SENSe:]VOLTage` matches either form of each keyword, and nothing between the two."""

    def translate(token: re.Match[str]) -> str:
        if token["short"]:
            return f"{token['short']}(?:{token['rest']})?"
        return {"[": "(?:", "]": ")?"}.get(token[0], re.escape(token[0]))

    return re.compile(
        re.sub(r"(?P<short>[A-Z_]+)(?P<rest>[a-z]*)|.", translate, header), re.IGNORECASE
    )


def split_message(message: str) -> list[tuple[str, list[str]]]:
    """Each command's full header and parameters. After `;` a header continues the last path."""
    commands = []
    path = ""
    for unit in filter(None, (unit.strip() for unit in message.split(";"))):
        header, _, rest = unit.partition(" ")
        if not header.startswith("*"):
            header = header[1:] if header.startswith(":") else path + header
            path = header[: header.rfind(":") + 1]
        commands.append((header, [part.strip() for part in rest.split(",")] if rest else []))
    return commands


def number(least: float, most: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            raise ScpiError(-104, "Data type error") from None
        if not (math.isfinite(value) and least <= value <= most):
            raise ScpiError(-222, "Data out of range")
        return value

    return parse


def rounded_up(*offered: float) -> Callable[[str], float]:
    """As ranges are chosen: the least that holds the value."""
    parse = number(0, offered[-1])
    return lambda text: next(step for step in offered if step >= parse(text))


def keyword(*choices: str) -> Callable[[str], str]:
    """Gives the short form, as queries do."""

    def parse(text: str) -> str:
        for choice in choices:
            if header_pattern(choice).fullmatch(text.strip("\"'")):
                return re.sub(r"\[.*?\]|[a-z]", "", choice)
        raise ScpiError(-224, "Illegal parameter value")

    return parse


def boolean(text: str) -> str:
    return "1" if keyword("0", "OFF", "1", "ON")(text) in ("1", "ON") else "0"


def counted_block(data: bytes, digits: int = 0) -> bytes:
    count = str(len(data)).zfill(digits)
    return f"#{len(count)}{count}".encode() + data
