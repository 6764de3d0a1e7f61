from outrider.index.wiring import catalogue
from outrider.index.wiring.write_catalogue import entry_of


def know_only(monkeypatch, *frameworks):
    """Puts these frameworks in the place of the catalogue's."""
    known = {entry_of(one, str(number)): one for number, one in enumerate(frameworks)}
    monkeypatch.setattr(catalogue, "entries", lambda: list(known))
    monkeypatch.setattr(catalogue, "load", known.__getitem__)
