import pytest

from tests.support.catalog import draw_video


@pytest.fixture(scope="session")
def clips_folder(tmp_path_factory):
    """Four models on three tasks, as a researcher would have them. `model-0` is the brightest."""
    folder = tmp_path_factory.mktemp("clips")
    for model in range(4):
        for task in range(3):
            draw_video(folder / f"model-{model}" / f"task-{task}.mp4", 1 - model / 4, task)
    return folder
