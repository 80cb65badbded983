from dataclasses import dataclass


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
