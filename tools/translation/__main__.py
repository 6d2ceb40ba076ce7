"""List the passages whose translation is missing or out of date, old beside new."""

import argparse
import sys

from tools.translation import catalogues
from tools.translation.catalogues import Stale
from tools.translation.sources import sources


def described(name: str, stale: Stale) -> str:
    english, context = stale.passage
    rows = {"was": stale.old_english, "now": english, "zh ": stale.old_chinese}
    place = f"{name}, {context}" if context else name
    return "\n".join([place, *(f"  {head}  {text}" for head, text in rows.items() if text), ""])


def main(arguments: list[str] | None = None) -> None:
    every = sources()
    parser = argparse.ArgumentParser("python -m tools.translation", description=__doc__)
    parser.add_argument("names", nargs="*", help="such as book/01-perceptron; default: all")
    parser.add_argument("--update", action="store_true", help="also put them in the catalogues")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.names if name not in every]:
        parser.error(f"there is no catalogue {unknown[0]}. They are: {', '.join(every)}")
    count = 0
    for name in options.names or every:
        passages = every[name]()
        for stale in catalogues.stale(name, passages):
            print(described(name, stale))
            count += 1
        if options.update:
            catalogues.update(name, passages)
    print(f"Passages to translate: {count}.")
    sys.exit(count > 0)


if __name__ == "__main__":
    main()
