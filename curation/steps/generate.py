"""Each model's samples of the catalog's tasks. A place that has a clip is left alone."""

from collections.abc import Iterator

from catalog.files.names import name_key
from catalog.models import Clip
from catalog.names import by_name
from curation.generation.configurations import configurations
from curation.generation.shots import Shot, shot_of
from curation.orders import Order
from curation.step import Pool, Step


def shoot(order: Order, pool: Pool) -> Iterator[Shot]:
    tasks = [task for task in order.tasks() if task.brief and task.brief.prompt]
    drawn = configurations(tasks, order.options.choices(), keep=not order.planning)
    models = by_name(order.project.video_models.all())
    for generator in order.generators:
        model = models.get(name_key(generator.name))
        filled = set(Clip.objects.filter(model=model, replaced=False).values_list("task", "sample"))
        for task in tasks:
            assert task.brief
            for sample in range(order.options.samples):
                if (task.pk, sample) not in filled:
                    yield shot_of(task, task.brief, generator, drawn[task.pk], sample)


STEP = Step("generate", "Generate clips", shoot=shoot)
