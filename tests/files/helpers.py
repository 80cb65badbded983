from catalog.models import Clip, Video


def add_clip(project, task, model, source, sample=0):
    video = Video.objects.create(digest=source, width=2, height=2, duration=1, frame_times=[0])
    task, model = project.tasks.get_or_create(name=task)[0], project.video_models.get_or_create(name=model)[0]
    return Clip.objects.create(task=task, model=model, sample=sample, video=video, source=source)
