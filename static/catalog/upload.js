// Sends a folder in small requests, so that no proxy's size limit is met and a dropped network costs one piece.

const REQUEST_BYTES = 16 * 2 ** 20;
const REQUEST_FILES = 50;
const ATTEMPTS = 6;

const form = document.querySelector("[data-drop]");
const bar = form.querySelector("progress");
const status = form.querySelector("[role=status]");
let addresses = form.dataset.pieces && form.dataset;
let busy = false;

class Refusal extends Error {}

async function post(url, body) {
  const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(url, { method: "POST", headers, body });
      if (response.redirected) throw new Refusal("You are signed out. Sign in, and drop the files again.");
      const answer = await response.json().catch(() => ({}));
      if (response.ok) return answer;
      const reason = response.status === 507 ? "The server's disk is full." : `The server answered ${response.status}.`;
      throw new ([502, 503, 504].includes(response.status) ? Error : Refusal)(answer.detail ?? reason);
    } catch (error) {
      if (error instanceof Refusal || attempt === ATTEMPTS) throw error;
      await new Promise((resolve) => setTimeout(resolve, 500 * 2 ** attempt));
    }
  }
}

function* requests(files) {
  let batch = { body: new FormData(), bytes: 0, count: 0 };
  for (const { path, file } of files) {
    for (let offset = 0; offset === 0 || offset < file.size; offset += REQUEST_BYTES) {
      const piece = file.slice(offset, offset + REQUEST_BYTES);
      if (batch.count === REQUEST_FILES || batch.bytes + piece.size > REQUEST_BYTES) {
        yield batch;
        batch = { body: new FormData(), bytes: 0, count: 0 };
      }
      for (const [name, value] of Object.entries({ path, offset, size: file.size, file: piece })) batch.body.append(name, value);
      batch.bytes += piece.size;
      batch.count++;
    }
  }
  yield batch;
}

async function upload(listing) {
  if (busy) return;
  busy = true;
  status.className = "";
  status.textContent = "Reading the folder…";
  try {
    const suffixes = form.dataset.drop.split(" ");
    const files = (await listing).filter(({ path }) => suffixes.some((suffix) => path.toLowerCase().endsWith(suffix)));
    if (!files.length) throw new Error("There are no videos, prompts, pictures or zips in it.");
    addresses ||= await post(form.action);
    Object.assign(bar, { hidden: false, value: 0, max: files.reduce((sum, { file }) => sum + file.size, 1) });
    for (const { body, bytes } of requests(files)) {
      status.textContent = `Uploading ${files.length.toLocaleString()} files: ${Math.round(100 * bar.position)}%. Keep this page open.`;
      await post(addresses.pieces, body);
      bar.value += bytes;
    }
    await post(addresses.pieces);
    location.assign(addresses.page);
  } catch (error) {
    status.className = "bad";
    status.textContent = `The upload stopped. ${error.message}`;
  }
  busy = false;
}

async function filesOf(entry) {
  if (entry.isFile) return [{ path: entry.fullPath, file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const files = [];
  // A reader gives a folder's entries a hundred at a time.
  for (let entries; (entries = await new Promise(reader.readEntries.bind(reader))).length; ) {
    files.push(await Promise.all(entries.map(filesOf)));
  }
  return files.flat(2);
}

const picked = (file) => ({ path: file.webkitRelativePath || file.name, file });

form.addEventListener("change", ({ target }) => {
  upload([...target.files].map(picked));
  target.value = "";
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.add("over");
});
document.addEventListener("dragleave", () => form.classList.remove("over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
  const listings = items.map((item) => (item.webkitGetAsEntry() ? filesOf(item.webkitGetAsEntry()) : picked(item.getAsFile())));
  upload(Promise.all(listings).then((lists) => lists.flat()));
});
