from dataclasses import dataclass

from catalog.aspects.guidelines import Guideline


@dataclass(frozen=True)
class Button:
    value: str
    label: str
    key: str
    symbol: str


# In their order on the screen.
BUTTONS = {
    button.value: button
    for button in (
        Button("left", "A is better", "ArrowLeft", "←"),
        Button("tie", "Tie", "ArrowDown", "↓"),
        Button("both_good", "Both good", "ArrowUp", "↑"),
        Button("both_bad", "Both bad", "ArrowDown", "↓"),
        Button("right", "B is better", "ArrowRight", "→"),
    )
}
ON_AMOUNTS = {
    "left": "A has more",
    "both_good": "Both have much",
    "both_bad": "Both have little",
    "right": "B has more",
}


def labels_for(aspect: Guideline | None) -> dict[str, str]:
    """An amount is neither good nor bad."""
    labels = {value: button.label for value, button in BUTTONS.items()}
    return labels | ON_AMOUNTS if aspect and aspect.amount else labels
