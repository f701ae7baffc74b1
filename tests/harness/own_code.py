"""A stand-in for the page's escort and sandbox, so that a reader's code is tested natively."""

import json
from dataclasses import dataclass, field

from solverlab.own_code import bridge
from solverlab_site.viewer import Viewer


@dataclass
class Coder(Viewer):
    """A viewer with a Run button. `tamper` may change each report, as the reader's code could."""

    allowed: dict = field(default_factory=dict)
    orders: list = field(default_factory=list)
    errand: dict | None = None
    tamper: object = None

    def run(self, key="code", **request):
        self.allowed[key, self.params[key]] = 1 + max(self.allowed.values(), default=0)
        return self.show(**request)

    def show(self, **request):
        report = None
        while True:
            self.errand = None
            ran = {
                key: n for (key, text), n in self.allowed.items() if self.params.get(key) == text
            }
            super().show(**request, ran=ran, report=report)
            if self.errand is None:
                return self
            assert all(pair in self.allowed for pair in self.errand["sources"].items())
            order = self.errand["order"]
            self.orders.append(json.loads(order))
            *_, (text, _) = bridge.handle(order)
            report = order, self.tamper(text) if self.tamper else text
            request.pop("gestures", None)

    def press(self, label):
        """Press the button with this label."""
        changes = next(it["changes"] for it in self.find("button") if it["button"] == label)
        self.params = {k: text for k, text in (self.params | changes).items() if text is not None}
        return self.show()

    def find(self, field, within=None):
        """Every block or span in the view that has this field."""
        pending, found = [self.view if within is None else within], []
        for item in pending:
            if isinstance(item, dict):
                found += [item] * (field in item)
                pending += item.values()
            elif isinstance(item, list):
                pending += item
        return found

    def editor(self, key="code"):
        return next(block for block in self.find("presses") if block["name"] == key)

    def verdict(self, method):
        card = next(block for block in self.find("method") if block["method"] == method)
        return self.find("outcome", card)[0]

    def _receive(self, data, buffer):
        if "errand" in data:
            self.errand = json.loads(data["errand"])
        super()._receive(data, buffer)


def show_example(tool, example, **request):
    """An example as it looks once the reader has pressed Run on any code that it shows."""
    coder = Coder(tool, dict(example.params)).show(**request)
    for key in {"code", "python"} & coder.params.keys():
        coder.run(key, **request)
    return coder
