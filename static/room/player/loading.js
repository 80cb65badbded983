// Clips are fetched whole before they play: a stall in one of them would sway the vote.

const KEPT_FILES = 24;
const RETRY_MS = 1500;
const files = new Map(); // URL to a promised Blob, least recently used first.
const prepared = new Map(); // URL to a promised <video> that shows its first frame.

/** Outlasts a dropped network, a Wi-Fi login page and a server restart. */
async function download(url) {
  for (;;) {
    const response = await fetch(url).catch(() => null);
    if (response?.status === 404) throw new Error("The server does not have it.");
    const file = response?.ok && (await response.blob().catch(() => null));
    if (file && file.type.startsWith("video/")) return file;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

function fileAt(url) {
  const file = files.get(url) ?? download(url);
  files.delete(url);
  files.set(url, file);
  file.catch(() => files.delete(url));
  if (files.size > KEPT_FILES) files.delete(files.keys().next().value);
  return file;
}

export async function openVideo(url) {
  const video = Object.assign(document.createElement("video"), {
    muted: true,
    playsInline: true,
    preload: "auto",
    disablePictureInPicture: true,
    src: URL.createObjectURL(await fileAt(url)),
  });
  await new Promise((resolve, reject) => {
    video.onloadeddata = resolve;
    // Safari on a phone decodes nothing until it is asked to play or seek.
    video.onloadedmetadata = () => "GestureEvent" in window && (video.currentTime = 1e-4);
    video.onerror = () => reject(new Error("The browser cannot decode it."));
    video.load();
  });
  return video;
}

/** Frees the decoder, of which a browser has few. */
export function closeVideo(video) {
  URL.revokeObjectURL(video.src);
  video.removeAttribute("src");
  video.load();
}

/** Has these clips, and no others, decoded and ready for `takeVideo`. */
export function prepareVideos(urls) {
  for (const [url, video] of prepared) {
    if (urls.includes(url)) continue;
    prepared.delete(url);
    video.then(closeVideo, () => {});
  }
  for (const url of urls) {
    if (!prepared.has(url)) prepared.set(url, openVideo(url));
    prepared.get(url).catch(() => prepared.delete(url));
  }
}

export function takeVideo(url) {
  const video = prepared.get(url) ?? openVideo(url);
  prepared.delete(url);
  return video;
}
