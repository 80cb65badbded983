// One video element moves to whichever thumbnail is pointed at, so a page of hundreds loads no video.

const player = Object.assign(document.createElement("video"), { muted: true, loop: true, autoplay: true, playsInline: true });

function preview({ target }) {
  const thumbnail = target.closest("[data-video]");
  if (thumbnail === player.parentElement) return;
  player.remove();
  if (thumbnail) {
    player.src = thumbnail.dataset.video;
    thumbnail.append(player);
  }
}

document.addEventListener("pointerover", preview);
document.addEventListener("focusin", preview);
