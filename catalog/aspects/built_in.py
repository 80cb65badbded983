"""The 15 aspects of UVE (Liu et al. 2025), under the keys of UVE-Bench. The wording is our own."""

from catalog.aspects.guidelines import Guideline


def _group(*aspects: tuple[str, str, str, str], **shared: bool) -> dict[str, Guideline]:
    """The first aspect is the group as a whole."""
    return {
        key: Guideline(key, title, description, question, aspects[0][0], **shared)
        for key, title, description, question in aspects
    }


STATIC = _group(
    (
        "static_visual_quality",
        "Static quality",
        "Take each frame as a still picture. A good one is pleasing to look at, clean and sharp, and shows "
        "bodies and objects built as they should be. Leave aside how things move.",
        "Are the frames of high quality as still pictures?",
    ),
    (
        "aesthetic_quality",
        "Aesthetic quality",
        "Look at the composition, the light and the colours. A good frame is arranged with care, is lit to "
        "suit its subject, and has colours that go together. Leave aside sharpness and motion.",
        "Are the frames beautiful to look at?",
    ),
    (
        "technical_quality",
        "Technical quality",
        "Look for faults of the picture itself: grain, blur, blocks, banding, smears and lost detail. Blur "
        "that a camera would give on purpose, as behind a subject, is no fault. Leave aside what is shown.",
        "Is the picture clean and sharp?",
    ),
    (
        "structural_correctness",
        "Structural correctness",
        "Check how people, animals and objects are built. Faults are extra or missing limbs and fingers, "
        "twisted faces, and things that melt into each other or could not exist in that shape.",
        "Do all subjects have a believable shape and structure?",
    ),
    good_bad=True,
)
TEMPORAL = _group(
    (
        "temporal_visual_quality",
        "Temporal quality",
        "Follow the video from frame to frame. In a good one, subjects and scenery stay themselves, nothing "
        "flickers, and things move as they would in life. Leave aside how much moves.",
        "Does the video hold together well over time?",
    ),
    (
        "appearance_consistency",
        "Appearance consistency",
        "Follow each subject and the background through the frames. Faults are faces, clothes, colours or "
        "shapes that change for no reason, and things that appear, vanish or turn into something else.",
        "Do the subjects and the background keep their look throughout?",
    ),
    (
        "flickering",
        "Freedom from flicker",
        "Compare neighbouring frames. Faults are brightness or colour that jumps back and forth, textures "
        "that shimmer, and edges that tremble. A light that flashes within the scene is no fault.",
        "Is the video steady, with no flicker or jitter?",
    ),
    (
        "motion_naturalness",
        "Motion naturalness",
        "Watch how subjects move and touch each other. Faults are feet that slide, joints that bend the "
        "wrong way, things that pass through each other, and motion that ignores weight or gravity.",
        "Is the motion natural and physically believable?",
    ),
    good_bad=True,
)
DYNAMIC = _group(
    (
        "dynamic_degree",
        "Dynamic degree",
        "Weigh how much happens between the first frame and the last: subjects moving, the camera moving, "
        "and light or colour changing. Only the amount counts, and not whether it looks good.",
        "Does a lot move or change in the video?",
    ),
    (
        "subject_motion_degree",
        "Subject motion",
        "Weigh how far and how fast people, animals and objects move within the scene. Leave aside what "
        "only the camera does. Only the amount counts, and not whether it looks good.",
        "Do the subjects move a lot?",
    ),
    (
        "camera_motion_degree",
        "Camera motion",
        "Use the background to tell how far the camera pans, tilts, zooms or travels. Leave aside what the "
        "subjects do. Only the amount counts, and not whether it looks good.",
        "Does the camera move a lot?",
    ),
    (
        "light_change",
        "Change of light and colour",
        "Weigh how far the brightness, the shadows and the colours of the scene shift as the video goes "
        "on. Only the amount counts, and not whether it looks good.",
        "Do the light or the colours change a lot?",
    ),
)
ALIGNMENT = _group(
    (
        "tv_alignment",
        "Prompt alignment",
        "Hold the video against the prompt. Everything that the prompt names should be there, look as "
        "described and do what is described. Leave aside the quality of the picture.",
        "Does the video show what the prompt describes?",
    ),
    (
        "tv_alignment_appearance",
        "Appearance alignment",
        "Hold what is seen against the prompt: the subjects, their number, colours and places, the setting "
        "and the style. Leave aside actions, and the quality of the picture.",
        "Do the subjects and the scene look as the prompt describes?",
    ),
    (
        "tv_alignment_motion",
        "Motion alignment",
        "Hold what happens against the prompt: each action, its direction, pace and order, and any move of "
        "the camera that is asked for. Leave aside how things look.",
        "Do the subjects and the camera move as the prompt describes?",
    ),
    reads_prompt=True,
)
BUILT_IN = STATIC | TEMPORAL | DYNAMIC | ALIGNMENT
