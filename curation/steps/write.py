"""A pool of text-to-video skeletons, balanced over the levels S, D and K."""

import itertools
import random
from collections.abc import Iterator

from pydantic import BaseModel, ValidationInfo, model_validator

from curation.asking import Ask, Prose, Remark, about, question
from curation.candidates import fresh_names
from curation.findings import record
from curation.models import Candidate
from curation.orders import Order
from curation.rubrics import quotes
from curation.step import Pool, Step, falls_due, with_typical_prompts

LEVELS = """S, the scene: 0 is a few things, simply laid out. 1 is several distinct things whose places
relative to each other matter. 2 is groups of things in an intricate arrangement.
D, the dynamics: 0 is stillness or slight movement. 1 is a coordinated interaction, or a change in stages.
K, the knowledge: 0 is everyday life. 1 takes a specialist's knowledge to show correctly."""
CLUES = """In a reasoning task, the prompt gives only the set-up and clues. Exactly one visible result must
follow from them by reasoning or expertise. That result goes in "outcome", and the prompt must neither state
nor paraphrase it. In any other task, "outcome" is empty."""
INSTRUCTIONS = f"""You devise tasks that tell strong video generators apart. Write the skeleton of one
text-to-video prompt: a sentence or two with the scene, its subjects and what happens, for one silent shot of
five to ten seconds. Details are added later. Use no real people, brands or protected characters.

Meet the given levels exactly.
{LEVELS}

{CLUES}

Keep to the theme, if there is one. Many others are writing for the same pool, so pass over the first idea
that comes to mind. The sparks are there to send you somewhere different; drop any that fights the theme."""
FORM = '{"prompt": "...", "outcome": "..."}'
CELLS = list(itertools.product("210", "10", "10"))
SPARKS = (
    "liquids, grains, cloth, glass, metal, wood, paper, food, plants, animals, machines, crowds, tools, ice",
    "pouring, balancing, sorting, colliding, folding, heating, stacking, spinning, cutting, weaving, lifting",
    "from above, close up, from afar, in backlight, at night, outdoors, indoors, in reflection",
)


class Draft(BaseModel):
    prompt: Prose
    outcome: Remark | None = ""

    @model_validator(mode="after")
    def keeps_its_secret(self, info: ValidationInfo) -> "Draft":
        reasoning = isinstance(info.context, Candidate) and info.context.is_reasoning
        self.outcome = (self.outcome or "") if reasoning else ""
        if reasoning and not self.outcome:
            raise ValueError("a reasoning task needs an outcome")
        if quotes(self.prompt, self.outcome):
            raise ValueError("the prompt states the hidden outcome")
        return self


def seed(order: Order) -> Pool:
    """Fills the theme's pool up to the count, so the same order twice writes nothing new."""
    options, names = order.options, fresh_names(order.project, "t2v")
    pool, shared = [], {"project": order.project, "pooled": True, "theme": options.theme}
    for number in range(Candidate.objects.filter(**shared).count(), options.count):
        lap, place = divmod(number, len(CELLS))
        tags = dict(zip("SDK", CELLS[place], strict=True))
        # Each cell starts one further on, so that every cell gets its share, whatever the share is.
        tags["reasoning"] = str(falls_due(lap + place, options.reasoning)).lower()
        pool.append(Candidate(name=next(names), tags=tags, **shared))
    return pool


def _keep(candidate: Candidate, lmm: str, draft: Draft) -> None:
    record(candidate, "write", lmm, prompt=draft.prompt, skeleton=draft.prompt, outcome=draft.outcome)


def ask(order: Order, pool: Pool) -> Iterator[Ask]:
    for each in pool:
        lot = random.Random(each.name)
        sparks = [lot.choice(kind.split(", ")) for kind in SPARKS]
        levels = {name: each.tag(name) for name in "SDK"}
        facts = {"task": each.name, "theme": each.theme, **levels, "reasoning": each.is_reasoning}
        request = question(INSTRUCTIONS, FORM, facts | {"sparks": sparks})
        yield about(each, "write", order.lmm, request, Draft, _keep)


STEP = Step(
    "write",
    "Write skeletons",
    lambda each: each.pooled and not each.prompt,
    seed=seed,
    ask=ask,
    foresee=with_typical_prompts,
)
