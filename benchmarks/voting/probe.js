// Watches either tool from inside its page. Times are kept in sessionStorage, since Potato reloads.
(playButton) => {
  const now = () => performance.timeOrigin + performance.now();
  const videos = () => [...document.querySelectorAll("video")];
  let before = [];
  let pressedPlay = false;
  window.gaps = [];

  addEventListener("keydown", (event) => {
    before = videos();
    sessionStorage.pressed = performance.timeOrigin + event.timeStamp;
    sessionStorage.removeItem("took");
  }, true);

  (function look() {
    const pair = videos().filter((video) => !before.includes(video));
    if (pair.length === 2) {
      if (playButton && !pressedPlay) document.querySelector(playButton).click();
      pressedPlay = true;
      if (pair.every((video) => !video.paused && !video.seeking && video.currentTime > 0)) {
        sessionStorage.took ??= now() - sessionStorage.pressed;
        gaps.push(Math.abs(pair[0].currentTime - pair[1].currentTime) * 1000);
      }
    }
    requestAnimationFrame(look);
  })();
}
