"""Adding, editing and deleting judges. Where `user` is None, the caller is the command line."""

from typing import Any

from django.db import transaction

from accounts.access import owns
from accounts.deletion import confirm_deletion
from accounts.errors import UserError
from accounts.models import User
from accounts.names import clean_name
from catalog.briefs import plain_text
from catalog.files.names import name_key
from catalog.models import Sampling
from judging.aspect_settings import settle_aspects
from judging.finding import judge_named
from judging.ledger.runs import ENDED
from judging.models import Gives, Judge, Mode
from judging.modes import MODES
from judging.providers import Endpoint, Price, limits_for

ASKING = ("temperature", "reasoning", "mode", "frames", "frame_size", "rationale", "native_video", "sampling")
BY_ASPECT = ("aspects", "short_guidelines")
FIXED = ("provider", "model", "base_url", *ASKING, *BY_ASPECT, "instructions")  # Once the judge has run.
ACCOUNT = ("price_input", "price_output", "price_cached", "requests_per_minute", "tokens_per_minute")
RANGES = {
    "frames": (1, 256),
    "frame_size": (32, 8_192),
    "requests_per_minute": (1, 10**9),
    "tokens_per_minute": (1, 2 * 10**9),
}
LONGEST_INSTRUCTIONS = 50_000


def endpoint_of(judge: Judge) -> Endpoint:
    price = None
    if judge.price_input is not None and judge.price_output is not None:
        price = Price(judge.price_input, judge.price_output, judge.price_cached)
    return Endpoint(judge.provider, judge.model, judge.base_url, judge.temperature, judge.reasoning, price)


def asks_alike(judge: Judge, other: Judge) -> bool:
    """Whether the ledger gives both the same answers, for one payment."""
    return not judge.is_imported and all(getattr(judge, name) == getattr(other, name) for name in FIXED)


def images_per_call(judge: Judge) -> int:
    """At most, with both reference frames."""
    return 2 + judge.frames * (1 if judge.gives == Gives.SCORES else 2)


def may_change(user: User | None, judge: Judge) -> bool:
    if user is None or user.is_superuser:
        return True
    return owns(user, judge.project) if judge.project else judge.added_by_id == user.pk


def _check(judge: Judge) -> None:
    for field, (least, most) in RANGES.items():
        if (value := getattr(judge, field)) is not None and not least <= value <= most:
            raise UserError(f"{field.replace('_', ' ').capitalize()} must lie between {least} and {most:,}.")
    given = [judge.price_input is not None, judge.price_output is not None]
    if not all(given) and (any(given) or judge.price_cached is not None):
        raise UserError("A price needs both the input and the output rate.")
    if judge.sampling not in Sampling.values:
        raise UserError(f"Sampling is one of {', '.join(Sampling.values)}.")
    if len(judge.instructions) > LONGEST_INSTRUCTIONS:
        raise UserError(f"The instructions are longer than the limit of {LONGEST_INSTRUCTIONS:,} characters.")
    if max(len(judge.model), len(judge.base_url)) > 500 or not judge.model.isprintable():
        raise UserError("A model's name or a base URL is one line of at most 500 characters.")
    limits = limits_for(endpoint_of(judge))
    if judge.native_video and not limits.video:
        raise UserError(f"{judge.model_id} does not take native video. Judge from frames instead.")
    if not judge.native_video and images_per_call(judge) > limits.images:
        raise UserError(f"{judge.model_id} takes {limits.images:,} images in a call. Use fewer frames.")


def _draft(base: Judge | None, user: User | None, settings: dict[str, Any]) -> Judge:
    """An unsaved judge: these settings over the base's, or over the defaults."""
    settings = dict(settings)
    base = base or Judge(mode=Mode.RUBRIC, instructions=MODES[Mode.RUBRIC].instructions)
    model, base_url = settings.pop("model", base.model_id), settings.pop("base_url", base.base_url)
    judge = Judge(**{field: getattr(base, field) for field in (*FIXED, *ACCOUNT)} | settings, added_by=user)
    if (model, base_url) != (base.model_id, base.base_url) or not base.pk:
        endpoint = Endpoint.parse(model, base_url)
        if user and not user.is_superuser and (base_url or endpoint.provider == "local"):
            raise UserError("Only an owner of the server can choose a base URL, its model, or a local model.")
        judge.provider, judge.model, judge.base_url = endpoint.provider, endpoint.model, endpoint.base_url
        if base.pk and judge.model_id != base.model_id:  # Another model's price would be a wrong one.
            for field in ACCOUNT[:3]:
                if getattr(judge, field) == getattr(base, field):
                    setattr(judge, field, None)
    if judge.mode not in MODES:
        raise UserError(f"The mode is one of {', '.join(MODES)}.")
    judge.gives = MODES[judge.mode].gives
    if judge.frames is None or ("frames" not in settings and base.frames == MODES[base.mode].frames):
        judge.frames = MODES[judge.mode].frames
    settle_aspects(judge, typed=bool(settings.get("aspects")) and settings["aspects"] != base.aspects)
    judge.instructions = plain_text(judge.instructions)
    if judge.instructions in ("", MODES[base.mode].instructions):
        judge.instructions = MODES[judge.mode].instructions
    _check(judge)
    return judge


def _differences(judge: Judge, other: Judge) -> list[str]:
    return [field for field in FIXED if getattr(judge, field) != getattr(other, field)]


def _is_taken(name: str, but: Judge | None = None) -> bool:
    names = Judge.objects.exclude(pk=but.pk if but else 0).values_list("name", flat=True)
    return name_key(name) in map(name_key, names)


def _overwrite(judge: Judge, draft: Judge) -> Judge:
    for field in (*FIXED, *ACCOUNT, "gives"):
        setattr(judge, field, getattr(draft, field))
    judge.save()
    return judge


@transaction.atomic
def add_judge(name: str, *, user: User | None = None, **settings: Any) -> Judge:
    """`model` is `PROVIDER:MODEL`; the other settings are fields of `Judge`. A repeat changes nothing."""
    name = clean_name(name, "judge")
    if not settings.get("model"):
        raise UserError(
            "A judge needs a model, such as --model openai:gpt-5-mini or --model baseline:pixels."
        )
    draft, old = _draft(None, user, settings), judge_named(None, name)
    if old and user is None:
        if (changed := _differences(draft, old)) and old.runs.exists():
            raise UserError(
                f"The judge {old.name!r} has run with other settings ({', '.join(changed)}). "
                "Pick another name, or make a new version with `vidjury judge edit`."
            )
        if draft.model_id == old.model_id:
            for field in set(ACCOUNT) - settings.keys():
                setattr(draft, field, getattr(old, field))
        return _overwrite(old, draft)
    if _is_taken(name):
        raise UserError(f"There is already a judge named {name!r}.")
    draft.name = name
    draft.save()
    return draft


@transaction.atomic
def edit_judge(judge: Judge, *, user: User | None = None, name: str = "", **settings: Any) -> Judge:
    """Gives the judge itself, or a new version beside it where answers could change after it has run."""
    if judge.is_imported:
        raise UserError(f"The judge {judge.name!r} was imported, and has no settings.")
    judge = Judge.objects.select_for_update().get(pk=judge.pk)
    draft, name = _draft(judge, user, settings), clean_name(name or judge.name, "judge")
    if _is_taken(name, but=judge):
        raise UserError(f"There is already a judge named {name!r}.")
    if _differences(draft, judge) and (judge.runs.exists() or not may_change(user, judge)):
        draft.parent, draft.version, draft.name = judge, judge.version, name
        stem = judge.name.removesuffix(f" v{judge.version}")[:190]
        draft.version += 1
        while _is_taken(draft.name):
            draft.version += draft.name != name
            draft.name = f"{stem} v{draft.version}"
        draft.save()
        return draft
    if not may_change(user, judge):
        raise UserError(
            "Only whoever added this judge, or an owner of the server, can change its name or price."
        )
    judge.name = name
    return _overwrite(judge, draft)


def delete_judge(judge: Judge, typed_name: str, user: User | None = None) -> None:
    """Its replies stay in the ledger, so the same judge could be added and run again for nothing."""
    if not may_change(user, judge):
        raise UserError("Only whoever added this judge, or an owner, can delete it.")
    runs = list(judge.runs.select_related("project").defer("spec"))
    if user and not all(owns(user, run.project) for run in runs):
        raise UserError("This judge has results in a project that you do not own.")
    if unfinished := [run for run in runs if run.state not in ENDED or run.batches.exists()]:
        raise UserError(f"Run {unfinished[0].pk} uses this judge, and has not ended. Cancel it first.")
    confirm_deletion(judge.name, typed_name)
    judge.delete()
